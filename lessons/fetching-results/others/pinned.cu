#include <cstdio>

struct Basket {
    int    count;
    float* prices;
};

__global__ void discount(Basket b, float share) {
    b.prices[threadIdx.x] *= 1 - share;
}

int main() {
    Basket basket{3};
    cudaMallocHost(&basket.prices, 3 * sizeof(float));
    basket.prices[0] = 40;
    basket.prices[1] = 12;
    basket.prices[2] = 8;

    discount<<<1, basket.count>>>(basket, 0.25f);
    cudaError_t status = cudaDeviceSynchronize();

    float first = basket.prices[0];
    printf("%s, the first costs %.0f\n",
           cudaGetErrorName(status), first);
    cudaFreeHost(basket.prices);
}
