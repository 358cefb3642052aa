#include <cstdio>

template <class Work>
__global__ void each(Work work) {
    work(threadIdx.x);
}

struct Recipe {
    int guests;

    void scale(int* grams) {
        int factor = guests;
        each<<<1, 2>>>([grams, factor] __device__ (int i) {
            grams[i] *= factor;
        });
    }
};

int main() {
    int amounts[2] = {60, 25}, *d_amounts;
    cudaMalloc(&d_amounts, sizeof amounts);
    cudaMemcpy(d_amounts, amounts, sizeof amounts,
               cudaMemcpyHostToDevice);

    Recipe pancakes{4};
    pancakes.scale(d_amounts);

    cudaError_t status = cudaMemcpy(amounts, d_amounts,
        sizeof amounts, cudaMemcpyDeviceToHost);
    printf("%s, %d g of flour\n",
           cudaGetErrorName(status), amounts[0]);
    cudaFree(d_amounts);
}
