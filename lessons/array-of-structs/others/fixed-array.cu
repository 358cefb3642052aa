#include <cstdio>

struct Runner { int laps; int times[8]; };

__global__ void add_penalty(Runner* team) {
    Runner& r = team[threadIdx.x];
    r.times[r.laps - 1] += 5;
}

int main() {
    Runner team[2] = {{2, {61, 64}}, {3, {58, 66, 70}}};

    Runner* d_team;
    cudaMalloc(&d_team, sizeof team);
    cudaMemcpy(d_team, team, sizeof team,
               cudaMemcpyHostToDevice);

    add_penalty<<<1, 2>>>(d_team);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_team);
}
