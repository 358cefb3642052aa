#include <stdio.h>

__constant__ float stencil[9];

__global__ void weigh(float *out)
{
    float sum = 0.0f;
    for (int k = 0; k < 9; k++) sum += stencil[k] * (k + threadIdx.x);
    out[threadIdx.x] = sum;
}

static void set_stencil(const float weights[9])
{
    cudaMemcpyToSymbol(stencil, weights, sizeof(weights));
}

int main(void)
{
    const float blur[9] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
    float out[2], *d_out;
    set_stencil(blur);
    cudaMalloc((void **)&d_out, sizeof(out));
    weigh<<<1, 2>>>(d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%g %g\n", out[0], out[1]);
    cudaFree(d_out);
    return 0;
}
