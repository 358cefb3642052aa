#include <cstdio>

constexpr int kLevels = 8;
__device__ int gamma_table[kLevels];

template <class T>
__global__ void fill_squares(T* table) {
    table[threadIdx.x] = T(threadIdx.x * threadIdx.x);
}

int main() {
    int* d_table;
    cudaGetSymbolAddress((void**)&d_table, gamma_table);
    fill_squares<<<1, kLevels>>>(d_table);
    if (cudaDeviceSynchronize() != cudaSuccess) {
        puts("could not build the table");
        return 1;
    }
    int table[kLevels];
    cudaMemcpyFromSymbol(table, gamma_table, sizeof table);
    for (int v : table) printf("%d\n", v);
    return 0;
}
