#include <cstdio>
#include <vector>

__global__ void to_fahrenheit(float* t, int n) {
    int i = threadIdx.x;
    if (i < n) t[i] = t[i] * 1.8f + 32.0f;
}

int main() {
    std::vector<float> celsius = {0, 10, 20, 30, 40, 100};
    const int n = (int)celsius.size();
    float* d_t;
    cudaMalloc(&d_t, n * sizeof(float));
    cudaMemcpy(d_t, celsius.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    to_fahrenheit<<<1, 32>>>(d_t, n);
    std::vector<float> result(n);
    cudaMemcpy(result.data(), d_t, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (float f : result) printf("%.1f\n", f);
    cudaFree(d_t);
    return 0;
}
