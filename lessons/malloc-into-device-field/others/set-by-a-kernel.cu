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

__global__ void attach(Fade* f, float* opacity) {
    f->opacity = opacity;
}

int main() {
    Fade fade{4, nullptr};
    Fade* d_fade;
    cudaMalloc(&d_fade, sizeof(Fade));
    cudaMemcpy(d_fade, &fade, sizeof(Fade),
               cudaMemcpyHostToDevice);

    float* d_opacity;
    cudaMalloc(&d_opacity, 4 * sizeof(float));
    attach<<<1, 1>>>(d_fade, d_opacity);

    plan<<<1, 1>>>(d_fade);
    cudaDeviceSynchronize();

    cudaFree(d_opacity);
    cudaFree(d_fade);
}
