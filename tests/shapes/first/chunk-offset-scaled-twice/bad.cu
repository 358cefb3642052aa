#include <cstdio>

struct Order { int quantity, cents; };

__global__ void revenue(const Order* orders, int* total) {
    atomicAdd(total, orders[threadIdx.x].quantity * orders[threadIdx.x].cents);
}

int main() {
    const int chunks = 3, perChunk = 4;
    const size_t chunkBytes = perChunk * sizeof(Order);
    Order* d_orders;
    int *d_total, total = 0;
    cudaMalloc(&d_orders, chunks * chunkBytes);
    cudaMalloc(&d_total, sizeof(int));
    cudaMemset(d_total, 0, sizeof(int));
    for (int c = 0; c < chunks; ++c) {
        Order chunk[perChunk];
        for (int i = 0; i < perChunk; ++i) chunk[i] = {i + 1, 100 * (c + 1)};
        cudaMemcpy(d_orders + c * chunkBytes, chunk, chunkBytes, cudaMemcpyHostToDevice);
    }
    revenue<<<1, chunks * perChunk>>>(d_orders, d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("revenue %d\n", total);
    cudaFree(d_orders);
    cudaFree(d_total);
    return 0;
}
