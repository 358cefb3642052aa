#include <cstdio>

struct Runner { int laps; int* times; };

__global__ void add_penalty(Runner* team) {
    Runner r = team[threadIdx.x];
    r.times[r.laps - 1] += 5;
}

int main() {
    int ada[2] = {61, 64};
    int ben[3] = {58, 66, 70};
    Runner team[2] = {{2, ada}, {3, ben}};

    Runner staged[2] = {team[0], team[1]};
    size_t bytes = team->laps * sizeof(int);
    cudaMalloc(&staged->times, bytes);
    cudaMemcpy(staged->times, team->times, bytes,
               cudaMemcpyHostToDevice);

    Runner* d_team;
    cudaMalloc(&d_team, sizeof staged);
    cudaMemcpy(d_team, staged, sizeof staged,
               cudaMemcpyHostToDevice);

    add_penalty<<<1, 2>>>(d_team);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(staged->times);
    cudaFree(d_team);
}
