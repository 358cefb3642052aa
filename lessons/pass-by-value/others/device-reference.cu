#include <cstdio>

struct Spring {
    float stiffness;
    float rest;  // length under no load
};

__device__ float length(const Spring& s, float load) {
    return s.rest + load / s.stiffness;
}

__global__ void hang(Spring spring, float* lengths) {
    float load = 10 * (threadIdx.x + 1);
    lengths[threadIdx.x] = length(spring, load);
}

int main() {
    Spring coil{5, 12};
    float lengths[2] = {};
    float* d_lengths;
    cudaMalloc(&d_lengths, sizeof(lengths));

    hang<<<1, 2>>>(coil, d_lengths);
    cudaError_t status = cudaDeviceSynchronize();

    cudaMemcpy(lengths, d_lengths, sizeof(lengths),
               cudaMemcpyDeviceToHost);
    printf("%s: %.0f %.0f\n", cudaGetErrorName(status),
           lengths[0], lengths[1]);
    cudaFree(d_lengths);
}
