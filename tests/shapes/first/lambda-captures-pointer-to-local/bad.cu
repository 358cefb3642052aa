#include <cstdio>
#include "for_each.cuh"

struct Tariff { int base, perUnit; };

void price(int* d_bills, int n, const Tariff* tariff) {
    for_each_index(n, [=] __device__(int i) {
        d_bills[i] = tariff->base + tariff->perUnit * i;
    });
}

int main() {
    const int n = 5;
    Tariff night{40, 7};
    int bills[n] = {}, *d_bills;
    cudaMalloc(&d_bills, sizeof bills);
    price(d_bills, n, &night);
    cudaMemcpy(bills, d_bills, sizeof bills, cudaMemcpyDeviceToHost);
    for (int b : bills) printf("%d\n", b);
    cudaFree(d_bills);
    return 0;
}
