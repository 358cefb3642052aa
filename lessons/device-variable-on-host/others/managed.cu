#include <cstdio>

struct Poll {
    int yes, no;
};

__managed__ Poll poll;

__global__ void vote() {
    if (threadIdx.x < 3) atomicAdd(&poll.yes, 1);
    else                 atomicAdd(&poll.no, 1);
}

int main() {
    vote<<<1, 4>>>();
    cudaError_t status = cudaDeviceSynchronize();

    Poll result = poll;
    printf("%s, %d for and %d against\n",
           cudaGetErrorName(status), result.yes, result.no);
}
