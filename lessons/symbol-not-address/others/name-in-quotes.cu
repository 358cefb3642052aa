#include <cstdio>

struct Wind {
    int east, north;
};

__constant__ Wind wind;

__global__ void drift(int* balloon) {
    balloon[0] += wind.east;
    balloon[1] += wind.north;
}

int main() {
    Wind today{3, 7};
    cudaMemcpyToSymbol("wind", &today, sizeof(Wind));

    int at[2] = {10, 20}, *d_at;
    cudaMalloc(&d_at, sizeof at);
    cudaMemcpy(d_at, at, sizeof at, cudaMemcpyHostToDevice);
    drift<<<1, 1>>>(d_at);
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpy(at, d_at, sizeof at, cudaMemcpyDeviceToHost);
    printf("%s, balloon at %d, %d\n",
           cudaGetErrorName(status), at[0], at[1]);
    cudaFree(d_at);
}
