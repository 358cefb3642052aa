#include <cstdio>

struct Point { float x, y; };

// Two pairs of corners, one pair at a time.
__global__ void sides(const Point* field, float* lengths) {
    __shared__ Point tile[2];
    int i = threadIdx.x;
    for (int start = 0; start < 4; start += 2) {
        tile[i] = field[start + i];
        __syncthreads();
        Point from = tile[i];
        Point to = tile[1 - i];
        lengths[start + i] =
            hypotf(to.x - from.x, to.y - from.y);
        __syncthreads();
    }
}

int main() {
    Point field[4] = {{0, 0}, {3, 4}, {9, 4}, {6, 0}};
    Point* d_field;
    cudaMalloc(&d_field, sizeof field);
    cudaMemcpy(d_field, field, sizeof field,
               cudaMemcpyHostToDevice);

    float lengths[4], *d_lengths;
    cudaMalloc(&d_lengths, sizeof lengths);
    sides<<<1, 2>>>(d_field, d_lengths);
    cudaMemcpy(lengths, d_lengths, sizeof lengths,
               cudaMemcpyDeviceToHost);
    printf("first side %.0f\n", lengths[0]);

    cudaFree(d_lengths);
    cudaFree(d_field);
}
