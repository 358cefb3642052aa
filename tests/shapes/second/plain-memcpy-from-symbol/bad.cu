#include <cstdio>

struct Counters { unsigned even, odd; };
__device__ Counters counters;

__global__ void classify() {
    unsigned v = threadIdx.x * (threadIdx.x + 1) / 2;
    atomicAdd(v % 2 ? &counters.odd : &counters.even, 1u);
}

Counters read_counters() {
    Counters c{0, 0};
    cudaMemcpy(&c, &counters, sizeof c, cudaMemcpyDeviceToHost);
    return c;
}

int main() {
    classify<<<1, 21>>>();
    cudaDeviceSynchronize();
    Counters c = read_counters();
    printf("%u even, %u odd\n", c.even, c.odd);
    return 0;
}
