#include <cstdio>

struct Csr { int rows; int* offsets; float* values; };

__global__ void row_sums(Csr m, float* sums) {
    int r = threadIdx.x;
    float s = 0;
    for (int k = m.offsets[r]; k < m.offsets[r + 1]; ++k) s += m.values[k];
    sums[r] = s;
}

int main() {
    int offsets[] = {0, 2, 3, 6};
    float values[] = {1, 2, 3, 4, 5, 6}, sums[3] = {};
    Csr m{3, nullptr, nullptr};
    size_t offsetBytes = m.rows * sizeof(int);
    cudaMalloc(&m.offsets, offsetBytes);
    cudaMalloc(&m.values, sizeof values);
    cudaMemcpy(m.offsets, offsets, offsetBytes, cudaMemcpyHostToDevice);
    cudaMemcpy(m.values, values, sizeof values, cudaMemcpyHostToDevice);
    float* d_sums;
    cudaMalloc(&d_sums, sizeof sums);
    row_sums<<<1, m.rows>>>(m, d_sums);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("%g %g %g\n", sums[0], sums[1], sums[2]);
    cudaFree(d_sums);
    cudaFree(m.values);
    cudaFree(m.offsets);
    return 0;
}
