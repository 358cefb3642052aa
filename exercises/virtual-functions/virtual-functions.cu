// A spreadsheet applies a formula such as "+ 5, then * 3" to a column.
// Each of the two signs is '+' or '*'. Keep the signature of fill_down().
#include <new>

struct Step {
    int operand;
    __host__ __device__ Step(int n) : operand(n) {}
    __host__ __device__ virtual int apply(int cell) const = 0;
};

struct Add : Step {
    using Step::Step;
    __host__ __device__ int apply(int cell) const override {
        return cell + operand;
    }
};

struct Multiply : Step {
    using Step::Step;
    __host__ __device__ int apply(int cell) const override {
        return cell * operand;
    }
};

struct Formula { Step* steps[2]; };

__global__ void evaluate(Formula f, int* cells, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    for (int k = 0; k < 2; ++k) cells[i] = f.steps[k]->apply(cells[i]);
}

template <class Kind>
Step* on_device(int operand) {
    Kind* d_step;
    cudaMalloc(&d_step, sizeof(Kind));
    Kind step(operand);
    cudaMemcpy(d_step, &step, sizeof(Kind), cudaMemcpyHostToDevice);
    return d_step;
}

void fill_down(const char signs[2], const int operands[2],
               int* cells, int count) {
    if (count == 0) return;
    Formula formula;
    for (int k = 0; k < 2; ++k)
        formula.steps[k] = signs[k] == '+'
                               ? on_device<Add>(operands[k])
                               : on_device<Multiply>(operands[k]);

    size_t bytes = count * sizeof(int);
    int* d_cells;
    cudaMalloc(&d_cells, bytes);
    cudaMemcpy(d_cells, cells, bytes, cudaMemcpyHostToDevice);
    evaluate<<<(count + 63) / 64, 64>>>(formula, d_cells, count);
    cudaMemcpy(cells, d_cells, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_cells);
    for (Step* step : formula.steps) cudaFree(step);
}
