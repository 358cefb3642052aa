#include <cassert>
#include <cstdio>

struct Order {
    float prices[3];
    float postage;
    int   count;
};

__global__ void fill(Order* order, int items) {
    for (int i = 0; i < items; ++i) {
        int slot = order->count++;
        assert(slot < 3);
        order->prices[slot] = 10 * (i + 1);
    }
}

int main() {
    Order order{{}, 4.5f, 0};

    Order* d_order;
    cudaMalloc(&d_order, sizeof(Order));
    cudaMemcpy(d_order, &order, sizeof(Order),
               cudaMemcpyHostToDevice);

    fill<<<1, 1>>>(d_order, 4);

    cudaError_t status = cudaMemcpy(&order, d_order,
        sizeof(Order), cudaMemcpyDeviceToHost);
    printf("%s, %d items, postage %.2f\n",
           cudaGetErrorName(status), order.count,
           order.postage);
    cudaFree(d_order);
}
