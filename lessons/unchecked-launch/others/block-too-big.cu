#include <cstdio>

__global__ void tick(int* timers) {
    if (threadIdx.x < 3) timers[threadIdx.x] -= 1;
}

int main() {
    int timers[3] = {5, 30, 60};
    int* d_timers;
    cudaMalloc(&d_timers, sizeof(timers));
    cudaMemcpy(d_timers, timers, sizeof(timers),
               cudaMemcpyHostToDevice);

    dim3 grid(1, 1, 1);  // one block, along x
    tick<<<grid, 2000>>>(d_timers);
    cudaError_t ran = cudaGetLastError();
    if (ran == cudaSuccess) ran = cudaDeviceSynchronize();

    cudaMemcpy(timers, d_timers, sizeof(timers),
               cudaMemcpyDeviceToHost);
    printf("%s: %d %d %d\n", cudaGetErrorName(ran),
           timers[0], timers[1], timers[2]);
    cudaFree(d_timers);
}
