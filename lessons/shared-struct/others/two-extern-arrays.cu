#include <cstdio>

struct Tally { int passed, failed; };

__global__ void count(const float* marks, Tally* result) {
    extern __shared__ float kept[];
    extern __shared__ int passes[];
    int i = threadIdx.x;
    kept[i] = marks[i];
    passes[i] = marks[i] >= 50;
    __syncthreads();

    if (i > 0) return;
    *result = {0, 0};
    for (int k = 0; k < blockDim.x; ++k) {
        result->passed += passes[k];
        result->failed += kept[k] < 50;
    }
}

int main() {
    float marks[4] = {71, 48.5f, 90, 55}, *d_marks;
    cudaMalloc(&d_marks, sizeof marks);
    cudaMemcpy(d_marks, marks, sizeof marks,
               cudaMemcpyHostToDevice);

    Tally result, *d_result;
    cudaMalloc(&d_result, sizeof(Tally));
    size_t room = 4 * (sizeof(float) + sizeof(int));
    count<<<1, 4, room>>>(d_marks, d_result);
    cudaMemcpy(&result, d_result, sizeof(Tally),
               cudaMemcpyDeviceToHost);
    printf("%d passed, %d failed\n",
           result.passed, result.failed);

    cudaFree(d_result);
    cudaFree(d_marks);
}
