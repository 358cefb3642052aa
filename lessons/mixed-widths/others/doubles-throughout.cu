#include <cstdio>

struct Probe {
    int     count;
    double* depths;
};

__global__ void report(Probe p) {
    double sum = 0;
    for (int i = 0; i < p.count; ++i) sum += p.depths[i];
    printf("mean depth %.2f\n", sum / p.count);
}

int main() {
    double measured[4] = {1.5, 2.5, 3.5, 4.5};

    Probe probe{4};
    cudaMalloc(&probe.depths, 4 * sizeof(double));
    cudaMemcpy(probe.depths, measured, 4 * sizeof(double),
               cudaMemcpyHostToDevice);

    report<<<1, 1>>>(probe);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(probe.depths);
}
