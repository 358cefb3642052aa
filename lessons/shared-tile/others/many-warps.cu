#include <cstdio>

struct Point { float x, y; };

// Corners 1 apart in a row, and 1,024 to a block.
__global__ void sides(const Point* row, int* wrong) {
    __shared__ Point tile[1024];
    int i = threadIdx.x;
    tile[i] = row[blockIdx.x * 1024 + i];

    if (i == 1023) return;
    Point from = tile[i];
    Point to = tile[i + 1];
    if (to.x - from.x != 1) atomicAdd(wrong, 1);
}

const int blocks = 256;
Point row[blocks * 1024];

int main() {
    for (int i = 0; i < blocks * 1024; ++i)
        row[i] = {1.0f * i, 0};
    Point* d_row;
    cudaMalloc(&d_row, sizeof row);
    cudaMemcpy(d_row, row, sizeof row,
               cudaMemcpyHostToDevice);

    int wrong, *d_wrong;
    cudaMalloc(&d_wrong, sizeof wrong);
    cudaMemset(d_wrong, 0, sizeof wrong);
    sides<<<blocks, 1024>>>(d_row, d_wrong);
    cudaMemcpy(&wrong, d_wrong, sizeof wrong,
               cudaMemcpyDeviceToHost);
    puts(wrong > 0 ? "some sides are wrong" : "all right");

    cudaFree(d_wrong);
    cudaFree(d_row);
}
