#include <cstdio>

struct Runner { int laps; int first; };

__global__ void add_penalty(Runner* team, int* times) {
    Runner r = team[threadIdx.x];
    times[r.first + r.laps - 1] += 5;
}

int main() {
    int times[5] = {61, 64, 58, 66, 70}, *d_times;
    cudaMalloc(&d_times, sizeof times);
    cudaMemcpy(d_times, times, sizeof times,
               cudaMemcpyHostToDevice);
    Runner team[2] = {{2, 0}, {3, 2}};

    Runner* d_team;
    cudaMalloc(&d_team, sizeof team);
    cudaMemcpy(d_team, team, sizeof team,
               cudaMemcpyHostToDevice);

    add_penalty<<<1, 2>>>(d_team, d_times);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_times);
    cudaFree(d_team);
}
