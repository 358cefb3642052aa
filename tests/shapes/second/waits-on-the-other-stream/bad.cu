#include <cstdio>

__global__ void square(int* v) { v[threadIdx.x] *= v[threadIdx.x]; }

int main() {
    const int n = 8;
    const size_t bytes = n * sizeof(int);
    cudaStream_t upload, compute;
    cudaStreamCreate(&upload);
    cudaStreamCreate(&compute);
    int *in, *out, *d_v;
    cudaMallocHost(&in, bytes);
    cudaMallocHost(&out, bytes);
    cudaMalloc(&d_v, bytes);
    for (int i = 0; i < n; ++i) { in[i] = i; out[i] = 0; }
    cudaMemcpyAsync(d_v, in, bytes, cudaMemcpyHostToDevice, upload);
    cudaStreamSynchronize(upload);
    square<<<1, n, 0, compute>>>(d_v);
    cudaMemcpyAsync(out, d_v, bytes, cudaMemcpyDeviceToHost, compute);
    cudaStreamSynchronize(upload);
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += out[i];
    printf("sum %d\n", sum);
    cudaFree(d_v);
    cudaFreeHost(in);
    cudaFreeHost(out);
    cudaStreamDestroy(upload);
    cudaStreamDestroy(compute);
    return 0;
}
