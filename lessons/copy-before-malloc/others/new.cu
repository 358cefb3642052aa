#include <cstdio>

struct Oven {
    int start;       // degrees
    int per_minute;
};

__global__ void preheat(const Oven* oven, int minutes) {
    int degrees = oven->start + oven->per_minute * minutes;
    printf("%d degrees\n", degrees);
}

int main() {
    Oven oven{20, 16};

    Oven* d_oven = new Oven;
    cudaError_t copied = cudaMemcpy(
        d_oven, &oven, sizeof(Oven),
        cudaMemcpyHostToDevice);

    preheat<<<1, 1>>>(d_oven, 10);
    cudaError_t ran = cudaDeviceSynchronize();

    printf("copy: %s\n", cudaGetErrorName(copied));
    printf("kernel: %s\n", cudaGetErrorName(ran));
    delete d_oven;
}
