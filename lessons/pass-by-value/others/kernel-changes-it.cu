#include <cstdio>

struct Spring {
    float stiffness;
    float rest;  // length under no load
};

__global__ void wear(Spring* spring) { spring->rest += 1; }

__global__ void hang(const Spring* spring, float* lengths) {
    float load = 10 * (threadIdx.x + 1);
    lengths[threadIdx.x] =
        spring->rest + load / spring->stiffness;
}

int main() {
    Spring coil{5, 12};
    float lengths[2] = {};
    float* d_lengths;
    cudaMalloc(&d_lengths, sizeof(lengths));

    Spring* d_coil;
    cudaMalloc(&d_coil, sizeof(Spring));
    cudaMemcpy(d_coil, &coil, sizeof(Spring),
               cudaMemcpyHostToDevice);

    wear<<<1, 1>>>(d_coil);
    hang<<<1, 2>>>(d_coil, d_lengths);
    cudaError_t status = cudaDeviceSynchronize();

    cudaMemcpy(lengths, d_lengths, sizeof(lengths),
               cudaMemcpyDeviceToHost);
    printf("%s: %.0f %.0f\n", cudaGetErrorName(status),
           lengths[0], lengths[1]);
    cudaFree(d_coil);
    cudaFree(d_lengths);
}
