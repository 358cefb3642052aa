#include <cstdio>

struct Terrain { float height[100][100]; };

__global__ void slope(const Terrain* t, float* out) {
    *out = t->height[50][51] - t->height[50][49];
}

int main() {
    static Terrain terrain;
    terrain.height[50][49] = 12.0f;
    terrain.height[50][51] = 20.0f;
    float out = 0, *d_out;
    cudaMalloc(&d_out, sizeof out);
    Terrain* d_terrain;
    cudaMalloc(&d_terrain, sizeof terrain);
    cudaMemcpy(d_terrain, &terrain, sizeof terrain, cudaMemcpyHostToDevice);
    slope<<<1, 1>>>(d_terrain, d_out);
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("slope %g\n", out);
    cudaFree(d_terrain);
    cudaFree(d_out);
    return 0;
}
