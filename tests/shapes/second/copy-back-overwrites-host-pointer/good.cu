#include <stdio.h>

typedef struct { int n; int peak; int *samples; } track;

__global__ void find_peak(track *t)
{
    atomicMax(&t->peak, t->samples[threadIdx.x]);
}

int main(void)
{
    int samples[5] = {3, 9, 4, 12, 7};
    track t = {5, 0, samples};
    track staged = t, *d_t;
    cudaMalloc((void **)&staged.samples, sizeof(samples));
    cudaMemcpy(staged.samples, samples, sizeof(samples), cudaMemcpyHostToDevice);
    cudaMalloc((void **)&d_t, sizeof(track));
    cudaMemcpy(d_t, &staged, sizeof(track), cudaMemcpyHostToDevice);
    find_peak<<<1, 5>>>(d_t);
    cudaMemcpy(&t.peak, &d_t->peak, sizeof(t.peak), cudaMemcpyDeviceToHost);
    for (int i = 0; i < t.n; i++)
        printf("%d%%\n", 100 * t.samples[i] / t.peak);
    cudaFree(staged.samples);
    cudaFree(d_t);
    return 0;
}
