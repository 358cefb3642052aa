#include <cstdio>

// With no array, it only counts.
__global__ void factorise(int n, int* primes, int* count) {
    *count = 0;
    for (int p = 2; n > 1; ++p)
        for (; n % p == 0; n /= p) {
            if (primes) primes[*count] = p;
            ++*count;
        }
}

int main() {
    int count, *d_count, *d_primes;
    cudaMalloc(&d_count, sizeof count);
    factorise<<<1, 1>>>(42, nullptr, d_count);
    cudaMemcpy(&count, d_count, sizeof count,
               cudaMemcpyDeviceToHost);

    cudaMalloc(&d_primes, count * sizeof(int));
    factorise<<<1, 1>>>(42, d_primes, d_count);

    int out[3] = {};
    cudaMemcpy(out, d_primes, count * sizeof(int),
               cudaMemcpyDeviceToHost);
    printf("42 = %d x %d x %d\n", out[0], out[1], out[2]);

    cudaFree(d_primes);
    cudaFree(d_count);
}
