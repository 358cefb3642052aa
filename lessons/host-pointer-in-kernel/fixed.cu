#include <cstdio>

__global__ void to_fahrenheit(float* t) {
    int i = threadIdx.x;
    t[i] = t[i] * 9 / 5 + 32;
}

int main() {
    float temps[3] = {10, 20, 30};

    float* d_temps;
    cudaMalloc(&d_temps, sizeof(temps));
    cudaMemcpy(d_temps, temps, sizeof(temps),
               cudaMemcpyHostToDevice);

    to_fahrenheit<<<1, 3>>>(d_temps);
    cudaError_t status = cudaDeviceSynchronize();

    cudaMemcpy(temps, d_temps, sizeof(temps),
               cudaMemcpyDeviceToHost);
    cudaFree(d_temps);

    printf("%s: %.0f %.0f %.0f\n", cudaGetErrorName(status),
           temps[0], temps[1], temps[2]);
}
