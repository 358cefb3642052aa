#include <cstdio>

struct Point { float x, y; };

// Each thread measures from its corner to the next.
__global__ void sides(const Point* field, float* lengths) {
    __shared__ Point tile[4];
    int i = threadIdx.x;
    tile[i] = field[i];
    __syncthreads();

    Point from = tile[i];
    Point to = tile[(i + 1) % 4];
    lengths[i] = hypotf(to.x - from.x, to.y - from.y);
}

int main() {
    Point field[4] = {{0, 0}, {3, 4}, {9, 4}, {6, 0}};
    Point* d_field;
    cudaMalloc(&d_field, sizeof field);
    cudaMemcpy(d_field, field, sizeof field,
               cudaMemcpyHostToDevice);

    float lengths[4], *d_lengths;
    cudaMalloc(&d_lengths, sizeof lengths);
    sides<<<1, 4>>>(d_field, d_lengths);
    cudaMemcpy(lengths, d_lengths, sizeof lengths,
               cudaMemcpyDeviceToHost);
    printf("first side %.0f\n", lengths[0]);

    cudaFree(d_lengths);
    cudaFree(d_field);
}
