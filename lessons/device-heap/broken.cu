#include <cstdio>

struct Factors { int count; int* primes; };

__global__ void factorise(int n, Factors* f) {
    int found[31], count = 0;
    for (int p = 2; n > 1; ++p)
        for (; n % p == 0; n /= p) found[count++] = p;
    *f = {count, (int*)malloc(count * sizeof(int))};
    memcpy(f->primes, found, count * sizeof(int));
}

__global__ void discard(Factors f) { free(f.primes); }

int main() {
    Factors f, *d_f;
    cudaMalloc(&d_f, sizeof f);
    factorise<<<1, 1>>>(42, d_f);
    cudaMemcpy(&f, d_f, sizeof f, cudaMemcpyDeviceToHost);

    int out[3] = {};
    cudaMemcpy(out, f.primes, f.count * sizeof(int),
               cudaMemcpyDeviceToHost);
    printf("42 = %d x %d x %d\n", out[0], out[1], out[2]);

    discard<<<1, 1>>>(f);
    cudaFree(d_f);
}
