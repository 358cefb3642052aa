#include <cstdio>

struct Runner { int laps; int* times; };

__global__ void add_penalty(Runner* team) {
    Runner r = team[threadIdx.x];
    r.times[r.laps - 1] += 5;
}

int main() {
    int times[5] = {61, 64, 58, 66, 70}, *d_times;
    cudaMalloc(&d_times, sizeof times);
    cudaMemcpy(d_times, times, sizeof times,
               cudaMemcpyHostToDevice);
    Runner staged[2] = {{2, d_times}, {3, d_times + 2}};

    Runner* d_team;
    cudaMalloc(&d_team, sizeof staged);
    cudaMemcpy(d_team, staged, sizeof staged,
               cudaMemcpyHostToDevice);

    add_penalty<<<1, 2>>>(d_team);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_times);
    cudaFree(d_team);
}
