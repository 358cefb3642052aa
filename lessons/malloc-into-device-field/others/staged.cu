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
    Fade fade{4, nullptr};
    cudaMalloc(&fade.opacity, 4 * sizeof(float));
    Fade* d_fade;
    cudaMalloc(&d_fade, sizeof(Fade));
    cudaMemcpy(d_fade, &fade, sizeof(Fade),
               cudaMemcpyHostToDevice);

    plan<<<1, 1>>>(d_fade);
    cudaDeviceSynchronize();

    cudaFree(fade.opacity);
    cudaFree(d_fade);
}
