// passes

using Operation = int (*)(int, int);

__host__ __device__ int add(int a, int b) { return a + b; }
__host__ __device__ int multiply(int a, int b) { return a * b; }

struct Formula {
    char signs[2];
    int  operands[2];
};

__global__ void evaluate(Formula f, int* cells, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    for (int k = 0; k < 2; ++k) {
        Operation step = f.signs[k] == '+' ? add : multiply;
        cells[i] = step(cells[i], f.operands[k]);
    }
}

void fill_down(const char signs[2], const int operands[2],
               int* cells, int count) {
    if (count == 0) return;
    Formula formula;
    for (int k = 0; k < 2; ++k) {
        formula.signs[k] = signs[k];
        formula.operands[k] = operands[k];
    }

    size_t bytes = count * sizeof(int);
    int* d_cells;
    cudaMalloc(&d_cells, bytes);
    cudaMemcpy(d_cells, cells, bytes, cudaMemcpyHostToDevice);
    evaluate<<<(count + 63) / 64, 64>>>(formula, d_cells, count);
    cudaMemcpy(cells, d_cells, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_cells);
}
