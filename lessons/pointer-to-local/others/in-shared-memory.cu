#include <cstdio>

struct Bid {
    float* offers;  // two of them
};

__global__ void auction(Bid* bids, float* rivals) {
    int me = threadIdx.x;
    __shared__ float offers[2][2];
    offers[me][0] = 10.0f * (me + 1);
    offers[me][1] = 15.0f * (me + 1);
    bids[me].offers = offers[me];
    __syncthreads();

    rivals[me] = bids[1 - me].offers[0];
    __syncthreads();
}

int main() {
    Bid* d_bids;
    cudaMalloc(&d_bids, 2 * sizeof(Bid));
    float rivals[2], *d_rivals;
    cudaMalloc(&d_rivals, sizeof rivals);

    auction<<<1, 2>>>(d_bids, d_rivals);

    cudaError_t status = cudaMemcpy(rivals, d_rivals,
        sizeof rivals, cudaMemcpyDeviceToHost);
    printf("%s, thread 0's rival offers %.0f\n",
           cudaGetErrorName(status), rivals[0]);
    cudaFree(d_rivals);
    cudaFree(d_bids);
}
