#include <cstdio>

struct Rect {
    float w, h;
    float area() const { return w * h; }
};

__global__ void areas(const Rect* r, float* out) {
    out[threadIdx.x] = r[threadIdx.x].area();
}

int main() {
    Rect rects[2] = {{2, 3}, {4, 5}}, *d_rects;
    float out[2], *d_out;
    cudaMalloc(&d_rects, sizeof rects);
    cudaMalloc(&d_out, sizeof out);
    cudaMemcpy(d_rects, rects, sizeof rects, cudaMemcpyHostToDevice);
    areas<<<1, 2>>>(d_rects, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%g %g\n", out[0], out[1]);
    cudaFree(d_rects);
    cudaFree(d_out);
    return 0;
}
