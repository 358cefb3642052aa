#include <cstdio>

__global__ void to_fahrenheit(float* t) {
    int i = threadIdx.x;
    t[i] = t[i] * 9 / 5 + 32;
}

int main() {
    float* temps = new float[3]{10, 20, 30};

    to_fahrenheit<<<1, 3>>>(temps);
    cudaError_t status = cudaDeviceSynchronize();

    printf("%s: %.0f %.0f %.0f\n", cudaGetErrorName(status),
           temps[0], temps[1], temps[2]);
    delete[] temps;
}
