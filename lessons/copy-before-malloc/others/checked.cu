#include <cstdio>
#include <cstdlib>

struct Oven {
    int start;       // degrees
    int per_minute;
};

__global__ void preheat(const Oven* oven, int minutes) {
    int degrees = oven->start + oven->per_minute * minutes;
    printf("%d degrees\n", degrees);
}

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    puts(cudaGetErrorName(status));
    exit(1);
}

int main() {
    Oven oven{20, 16};

    Oven* d_oven = nullptr;
    check(cudaMalloc(&d_oven, sizeof(Oven)));
    check(cudaMemcpy(d_oven, &oven, sizeof(Oven),
                     cudaMemcpyHostToDevice));

    preheat<<<1, 1>>>(d_oven, 10);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    check(cudaFree(d_oven));
}
