#include <cstdio>

struct Tally { int passed, failed; };

__global__ void count(const float* marks, Tally* result) {
    __shared__ Tally tally;
    if (threadIdx.x == 0) tally = {0, 0};
    __syncthreads();

    bool has_passed = marks[threadIdx.x] >= 50;
    if (has_passed) atomicAdd(&tally.passed, 1);
    else            atomicAdd(&tally.failed, 1);
    __syncthreads();

    if (threadIdx.x == 0) *result = tally;
}

int main() {
    float marks[4] = {71, 48.5f, 90, 55}, *d_marks;
    cudaMalloc(&d_marks, sizeof marks);
    cudaMemcpy(d_marks, marks, sizeof marks,
               cudaMemcpyHostToDevice);

    Tally result, *d_result;
    cudaMalloc(&d_result, sizeof(Tally));
    count<<<1, 4>>>(d_marks, d_result);
    cudaMemcpy(&result, d_result, sizeof(Tally),
               cudaMemcpyDeviceToHost);
    printf("%d passed\n", result.passed);

    cudaFree(d_result);
    cudaFree(d_marks);
}
