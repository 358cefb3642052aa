#include <cstdio>

__global__ void tick(int* timers, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) timers[i] -= 1;
}

int main() {
    int timers[3] = {5, 30, 60};
    int* d_timers;
    cudaMalloc(&d_timers, sizeof(timers));
    cudaMemcpy(d_timers, timers, sizeof(timers),
               cudaMemcpyHostToDevice);

    int n = 3, threads = 2;
    int blocks = (n + threads - 1) / threads;
    tick<<<blocks, threads>>>(d_timers, n);
    cudaError_t ran = cudaGetLastError();
    if (ran == cudaSuccess) ran = cudaDeviceSynchronize();

    cudaMemcpy(timers, d_timers, sizeof(timers),
               cudaMemcpyDeviceToHost);
    printf("%s: %d %d %d\n", cudaGetErrorName(ran),
           timers[0], timers[1], timers[2]);
    cudaFree(d_timers);
}
