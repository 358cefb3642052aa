#include <cstdio>

struct Oven {
    int start;       // degrees
    int per_minute;
};

__global__ void preheat(Oven oven, int minutes) {
    int degrees = oven.start + oven.per_minute * minutes;
    printf("%d degrees\n", degrees);
}

int main() {
    Oven oven{20, 16};

    preheat<<<1, 1>>>(oven, 10);
    cudaError_t ran = cudaDeviceSynchronize();

    printf("kernel: %s\n", cudaGetErrorName(ran));
}
