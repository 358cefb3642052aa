#include <stdio.h>

__global__ void search(const int *v, int wanted, int *where)
{
    if (v[threadIdx.x] == wanted) *where = threadIdx.x;
}

static int report(const int *d_v, int n, int wanted)
{
    int where = -1, *d_where;
    cudaMalloc((void **)&d_where, sizeof(int));
    cudaMemcpy(d_where, &where, sizeof(int), cudaMemcpyHostToDevice);
    search<<<1, n>>>(d_v, wanted, d_where);
    cudaMemcpy(&where, d_where, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_where);
    if (where < 0)
        return 0;
    printf("%d is at %d\n", wanted, where);
    return 1;
}

int main(void)
{
    int v[5] = {11, 22, 33, 44, 55}, *d_v, hits = 0;
    cudaMalloc((void **)&d_v, sizeof(v));
    cudaMemcpy(d_v, v, sizeof(v), cudaMemcpyHostToDevice);
    hits += report(d_v, 5, 35);
    hits += report(d_v, 5, 44);
    printf("%d found\n", hits);
    cudaFree(d_v);
    return 0;
}
