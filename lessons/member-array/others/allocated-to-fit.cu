#include <cstdio>

struct Order {
    float* prices;
    float  postage;
    int    count;
};

__global__ void fill(Order* order, int items) {
    for (int i = 0; i < items; ++i) {
        int slot = order->count++;
        order->prices[slot] = 10 * (i + 1);
    }
}

int main() {
    const int items = 4;
    Order order{nullptr, 4.5f, 0};
    cudaMalloc(&order.prices, items * sizeof(float));

    Order* d_order;
    cudaMalloc(&d_order, sizeof(Order));
    cudaMemcpy(d_order, &order, sizeof(Order),
               cudaMemcpyHostToDevice);

    fill<<<1, 1>>>(d_order, items);

    cudaError_t status = cudaMemcpy(&order, d_order,
        sizeof(Order), cudaMemcpyDeviceToHost);
    printf("%s, %d items, postage %.2f\n",
           cudaGetErrorName(status), order.count,
           order.postage);
    cudaFree(order.prices);
    cudaFree(d_order);
}
