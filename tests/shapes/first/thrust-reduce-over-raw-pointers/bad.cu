#include <cstdio>
#include <thrust/device_ptr.h>
#include <thrust/reduce.h>

struct Samples { int* values; int count; };

__global__ void squares(Samples s) {
    int i = threadIdx.x;
    if (i < s.count) s.values[i] = i * i;
}

int total(const Samples& s) {
    return thrust::reduce(s.values, s.values + s.count, 0);
}

int main() {
    Samples s{nullptr, 12};
    cudaMalloc(&s.values, s.count * sizeof(int));
    squares<<<1, 32>>>(s);
    cudaDeviceSynchronize();
    printf("sum of squares %d\n", total(s));
    cudaFree(s.values);
    return 0;
}
