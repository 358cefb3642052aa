// Adds two vectors of the given length. Prints its processor time and peak memory, recorder and interpreter included.
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main(int, char** argv) {
    const int n = std::atoi(argv[1]);
    const size_t bytes = n * sizeof(float);
    float *a = new float[n], *b = new float[n], *c = new float[n], *d_a, *d_b, *d_c;
    for (int i = 0; i < n; ++i) { a[i] = i % 100; b[i] = 1; }
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_c, bytes);
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
    cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%.6f %ld\n", double(std::clock()) / CLOCKS_PER_SEC, usage.ru_maxrss * 1024);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return c[n - 1] != a[n - 1] + 1;
}
