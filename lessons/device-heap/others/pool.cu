#include <cstdio>

struct Factors { int count; int* primes; };

// Thread i factorises first + i.
__global__ void factorise(int first, Factors* all,
                          int* pool, int* used) {
    int found[31], count = 0, n = first + threadIdx.x;
    for (int p = 2; n > 1; ++p)
        for (; n % p == 0; n /= p) found[count++] = p;
    int* share = pool + atomicAdd(used, count);
    memcpy(share, found, count * sizeof(int));
    all[threadIdx.x] = {count, share};
}

int main() {
    Factors f, *d_all;
    int *d_pool, *d_used;
    cudaMalloc(&d_all, 2 * sizeof f);
    cudaMalloc(&d_pool, 8 * sizeof(int));
    cudaMalloc(&d_used, sizeof(int));
    cudaMemset(d_used, 0, sizeof(int));
    factorise<<<1, 2>>>(42, d_all, d_pool, d_used);
    cudaMemcpy(&f, d_all, sizeof f, cudaMemcpyDeviceToHost);

    int out[3] = {};
    cudaMemcpy(out, f.primes, f.count * sizeof(int),
               cudaMemcpyDeviceToHost);
    printf("42 = %d x %d x %d\n", out[0], out[1], out[2]);

    cudaFree(d_used);
    cudaFree(d_pool);
    cudaFree(d_all);
}
