#include <cstdio>
#include <vector>

__global__ void ramp(float* v) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] = 0.5f * i;
}

std::vector<float> make_ramp(int n) {
    const int block = 16;
    const int padded = (n + block - 1) / block * block;
    float* d_v;
    cudaMalloc(&d_v, padded * sizeof(float));
    ramp<<<padded / block, block>>>(d_v);
    std::vector<float> v(n);
    cudaMemcpy(v.data(), d_v, padded * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_v);
    return v;
}

int main() {
    std::vector<float> v = make_ramp(30);
    printf("%zu values, last %g\n", v.size(), v.back());
    return 0;
}
