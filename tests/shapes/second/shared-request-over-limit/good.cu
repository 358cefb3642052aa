#include <cstdio>

constexpr int kMaxItems = 8192;

__global__ void reverse(double* v, int n) {
    extern __shared__ double tile[];
    tile[threadIdx.x] = v[threadIdx.x];
    __syncthreads();
    v[threadIdx.x] = tile[n - 1 - threadIdx.x];
}

int main() {
    const int n = 6;
    static_assert(n <= kMaxItems, "too many items");
    double v[n] = {1, 2, 3, 4, 5, 6}, *d_v;
    cudaMalloc(&d_v, sizeof v);
    cudaMemcpy(d_v, v, sizeof v, cudaMemcpyHostToDevice);
    size_t shared = n * sizeof(double);
    reverse<<<1, n, shared>>>(d_v, n);
    cudaMemcpy(v, d_v, sizeof v, cudaMemcpyDeviceToHost);
    printf("%g ... %g\n", v[0], v[n - 1]);
    cudaFree(d_v);
    return 0;
}
