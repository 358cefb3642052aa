#include <cstdio>
#include "records.h"

__global__ void sum_channel(const Reading* r, int n, int channel, int* sum) {
    int s = 0;
    for (int i = 0; i < n; ++i)
        if (r[i].channel == channel) s += r[i].value;
    *sum = s;
}

int main() {
    const int n = 4;
    FileReading file[n] = {{1, 100}, {2, 250}, {1, 30}, {2, 5}};
    Reading* d_readings;
    int sum = 0, *d_sum;
    cudaMalloc(&d_readings, n * sizeof(Reading));
    cudaMalloc(&d_sum, sizeof sum);
    cudaMemcpy(d_readings, file, sizeof file, cudaMemcpyHostToDevice);
    sum_channel<<<1, 1>>>(d_readings, n, 1, d_sum);
    cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
    printf("channel 1: %d\n", sum);
    cudaFree(d_readings);
    cudaFree(d_sum);
    return 0;
}
