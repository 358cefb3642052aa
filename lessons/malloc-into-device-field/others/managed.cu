#include <cstdio>

struct Fade {
    int    frames;
    float* opacity;
};

__global__ void plan(Fade* f) {
    for (int i = 0; i < f->frames; ++i)
        f->opacity[i] = 1 - float(i) / f->frames;
    printf("second frame %.2f\n", f->opacity[1]);
}

int main() {
    Fade* d_fade;
    cudaMallocManaged(&d_fade, sizeof(Fade));
    d_fade->frames = 4;

    cudaMalloc(&d_fade->opacity, 4 * sizeof(float));

    plan<<<1, 1>>>(d_fade);
    cudaDeviceSynchronize();

    cudaFree(d_fade->opacity);
    cudaFree(d_fade);
}
