#include <cstdio>

struct Terrain { float height[100][100]; };

__global__ void slope(Terrain t, float* out) {
    *out = t.height[50][51] - t.height[50][49];
}

int main() {
    static Terrain terrain;
    terrain.height[50][49] = 12.0f;
    terrain.height[50][51] = 20.0f;
    float out = 0, *d_out;
    cudaMalloc(&d_out, sizeof out);
    slope<<<1, 1>>>(terrain, d_out);
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("slope %g\n", out);
    cudaFree(d_out);
    return 0;
}
