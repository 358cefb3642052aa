#include <stdio.h>

#define N 8

__global__ void rotate_add(const int *src, int *dst)
{
    int i = threadIdx.x;
    dst[i] = src[i] + src[(i + 1) % N];
}

int main(void)
{
    int cells[N] = {1, 0, 0, 0, 0, 0, 0, 0};
    int *buf[2], *result = NULL;
    cudaMalloc((void **)&buf[0], sizeof(cells));
    cudaMalloc((void **)&buf[1], sizeof(cells));
    cudaMemcpy(buf[0], cells, sizeof(cells), cudaMemcpyHostToDevice);
    for (int step = 0; step < 3; step++) {
        result = buf[(step + 1) % 2];
        rotate_add<<<1, N>>>(buf[step % 2], result);
    }
    cudaMemcpy(cells, result, sizeof(cells), cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) printf("%d\n", cells[i]);
    cudaFree(result);
    cudaFree(buf[0]);
    cudaFree(buf[1]);
    return 0;
}
