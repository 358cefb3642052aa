#include <cstdio>

struct Lens {
    float zoom;
    float shift;
    __host__ __device__ Lens(float z = 1, float s = 0)
        : zoom(z), shift(s) {}
};

__constant__ Lens lens;

__global__ void project(float* x) {
    *x = *x * lens.zoom + lens.shift;
}

int main() {
    Lens chosen{3, 0.5f};
    cudaMemcpyToSymbol(lens, &chosen, sizeof chosen);

    float x = 2, *d_x;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, &x, sizeof x, cudaMemcpyHostToDevice);
    project<<<1, 1>>>(d_x);
    cudaMemcpy(&x, d_x, sizeof x, cudaMemcpyDeviceToHost);
    printf("x = %.1f\n", x);
    cudaFree(d_x);
}
