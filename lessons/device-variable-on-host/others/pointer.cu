#include <cstdio>

struct Poll {
    int yes, no;
};

__global__ void vote(Poll* poll) {
    if (threadIdx.x < 3) atomicAdd(&poll->yes, 1);
    else                 atomicAdd(&poll->no, 1);
}

int main() {
    Poll* d_poll;
    cudaMalloc(&d_poll, sizeof(Poll));
    cudaMemset(d_poll, 0, sizeof(Poll));
    vote<<<1, 4>>>(d_poll);
    cudaError_t status = cudaDeviceSynchronize();

    Poll result;
    cudaMemcpy(&result, d_poll, sizeof(Poll),
               cudaMemcpyDeviceToHost);
    printf("%s, %d for and %d against\n",
           cudaGetErrorName(status), result.yes, result.no);
    cudaFree(d_poll);
}
