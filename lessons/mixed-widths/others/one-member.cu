#include <cstdio>

struct Probe {
    int    count;
    float* depths;
};

__global__ void report(const Probe* p) {
    float sum = 0;
    for (int i = 0; i < p->count; ++i) sum += p->depths[i];
    printf("mean depth %.2f\n", sum / p->count);
}

int main() {
    double measured[4] = {1.5, 2.5, 3.5, 4.5};
    float narrowed[4];
    for (int i = 0; i < 4; ++i) narrowed[i] = measured[i];

    Probe probe{4};
    cudaMalloc(&probe.depths, 4 * sizeof(float));
    cudaMemcpy(probe.depths, narrowed, 4 * sizeof(float),
               cudaMemcpyHostToDevice);

    Probe* d_probe;
    cudaMalloc(&d_probe, sizeof(Probe));
    cudaMemcpy(d_probe, &probe, sizeof(Probe),
               cudaMemcpyHostToDevice);

    short wanted = 2;  // only the first two
    decltype(Probe::count) count = wanted;
    cudaMemcpy(&d_probe->count, &count, sizeof count,
               cudaMemcpyHostToDevice);

    report<<<1, 1>>>(d_probe);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d_probe);
    cudaFree(probe.depths);
}
