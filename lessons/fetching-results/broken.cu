#include <cstdio>

struct Basket {
    int    count;
    float* prices;
};

__global__ void discount(Basket b, float share) {
    b.prices[threadIdx.x] *= 1 - share;
}

int main() {
    float prices[3] = {40, 12, 8};
    Basket basket{3, prices};

    Basket staged = basket;
    cudaMalloc(&staged.prices, sizeof prices);
    cudaMemcpy(staged.prices, basket.prices, sizeof prices,
               cudaMemcpyHostToDevice);

    discount<<<1, basket.count>>>(staged, 0.25f);
    cudaError_t status = cudaDeviceSynchronize();

    float first = basket.prices[0];
    printf("%s, the first costs %.0f\n",
           cudaGetErrorName(status), first);
    cudaFree(staged.prices);
}
