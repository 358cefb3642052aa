#include <cstdio>

struct Grid {
    int cells = 0;
    float* heat = nullptr;
};

__global__ void ignite(Grid* g) {
    if (threadIdx.x < g->cells) g->heat[threadIdx.x] = 100.0f / (1 + threadIdx.x);
}

int main() {
    Grid grid;
    grid.cells = 4;
    Grid* d_grid;
    cudaMalloc(&d_grid, sizeof(Grid));
    cudaMemcpy(d_grid, &grid, sizeof(Grid), cudaMemcpyHostToDevice);
    cudaMalloc(&grid.heat, grid.cells * sizeof(float));
    ignite<<<1, 32>>>(d_grid);
    float heat[4] = {};
    cudaMemcpy(heat, grid.heat, sizeof heat, cudaMemcpyDeviceToHost);
    printf("%g %g\n", heat[0], heat[3]);
    cudaFree(grid.heat);
    cudaFree(d_grid);
    return 0;
}
