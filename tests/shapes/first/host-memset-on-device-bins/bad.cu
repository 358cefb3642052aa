#include <stdio.h>
#include <string.h>

#define BINS 4

typedef struct { unsigned *bins; int nbins; } histogram;

__global__ void tally(histogram h)
{
    atomicAdd(&h.bins[(threadIdx.x * threadIdx.x) % h.nbins], 1u);
}

static void histogram_init(histogram *h, int nbins)
{
    h->nbins = nbins;
    cudaMalloc((void **)&h->bins, nbins * sizeof(unsigned));
    memset(h->bins, 0, nbins * sizeof(unsigned));
}

int main(void)
{
    histogram h;
    unsigned counts[BINS];
    histogram_init(&h, BINS);
    tally<<<1, 20>>>(h);
    cudaMemcpy(counts, h.bins, sizeof(counts), cudaMemcpyDeviceToHost);
    for (int b = 0; b < BINS; b++) printf("%d: %u\n", b, counts[b]);
    cudaFree(h.bins);
    return 0;
}
