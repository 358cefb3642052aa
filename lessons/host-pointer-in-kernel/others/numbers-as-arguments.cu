#include <cstdio>

__global__ void to_fahrenheit(float celsius) {
    printf("%.0f\n", celsius * 9 / 5 + 32);
}

int main() {
    float temps[3] = {10, 20, 30};

    to_fahrenheit<<<1, 1>>>(temps[0]);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
