// fails: The results are right
#include <cstring>

__global__ void spread(const int* rod, int* next, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        next[i] = (rod[i] + 2 * rod[i + 1] + rod[i + 2]) / 4;
}

// Keep this function's name and parameters. It updates the `count`
// host values in `points`, which lie between a flame and some ice.
void warm(int* points, int count, int flame, int ice) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);

    int *d_rod, *d_next;
    cudaMalloc(&d_rod, bytes + 2 * sizeof(int));
    cudaMalloc(&d_next, bytes);

    cudaMemcpy(d_rod + 1, points, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_rod, &flame, sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_rod + count + 1, &ice, sizeof(int),
               cudaMemcpyHostToDevice);

    spread<<<(count + 63) / 64, 64>>>(d_rod, d_next, count);
    cudaDeviceSynchronize();

    memcpy(points, d_next, bytes);

    cudaFree(d_rod);
    cudaFree(d_next);
}
