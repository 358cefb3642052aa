#include <cstdio>
#include "managed.h"

struct Polynomial : Managed {
    int terms;
    int* coeff;
    explicit Polynomial(int n) : terms(n) {
        coeff = new int[n];
        for (int i = 0; i < n; ++i) coeff[i] = i + 1;
    }
    ~Polynomial() { delete[] coeff; }
};

__global__ void evaluate(const Polynomial* p, int x, int* y) {
    int acc = 0;
    for (int i = p->terms - 1; i >= 0; --i) acc = acc * x + p->coeff[i];
    *y = acc;
}

int main() {
    Polynomial* p = new Polynomial(4);
    int y = 0, *d_y;
    cudaMalloc(&d_y, sizeof y);
    evaluate<<<1, 1>>>(p, 2, d_y);
    cudaDeviceSynchronize();
    cudaMemcpy(&y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("p(2) = %d\n", y);
    cudaFree(d_y);
    delete p;
    return 0;
}
