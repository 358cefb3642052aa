#include <cstdio>
#include <vector>

__global__ void negate(int* v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = -v[i];
}

void negate_all(int* d_v, int n) {
    const int threads = 128;
    const int blocks = (n + threads - 1) / threads;
    negate<<<blocks, threads>>>(d_v, n);
}

int main() {
    std::vector<int> v(50, 3);
    int* d_v;
    cudaMalloc(&d_v, v.size() * sizeof(int));
    cudaMemcpy(d_v, v.data(), v.size() * sizeof(int), cudaMemcpyHostToDevice);
    negate_all(d_v, (int)v.size());
    cudaMemcpy(v.data(), d_v, v.size() * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d %d\n", v.front(), v.back());
    cudaFree(d_v);
    return 0;
}
