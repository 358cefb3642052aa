#include <stdio.h>

struct Camera { float focal, cx; };
__constant__ Camera camera;

__global__ void project(float *u)
{
    u[threadIdx.x] = camera.focal * threadIdx.x + camera.cx;
}

int main(void)
{
    Camera cam = {35.0f, 320.0f};
    float u[4], *d_u;
    cudaMalloc((void **)&d_u, sizeof(u));
    cudaMemcpyToSymbol(camera, &cam, sizeof(cam));
    project<<<1, 4>>>(d_u);
    cudaMemcpy(u, d_u, sizeof(u), cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\n", u[0], u[1], u[2], u[3]);
    cudaFree(d_u);
    return 0;
}
