#include <cstdio>

struct Till {
    float prices[3];
    float takings;
};

__global__ void ring_up(Till* till) {
    float price = till->prices[threadIdx.x];
    __syncthreads();
    till->takings += price;
    __syncthreads();
}

int main() {
    Till till{{2.5f, 4, 1.5f}, 0};

    Till* d_till;
    cudaMalloc(&d_till, sizeof(Till));
    cudaMemcpy(d_till, &till, sizeof(Till),
               cudaMemcpyHostToDevice);

    ring_up<<<1, 3>>>(d_till);

    cudaMemcpy(&till, d_till, sizeof(Till),
               cudaMemcpyDeviceToHost);
    bool is_right = till.takings == 8;
    puts(is_right ? "the till is right" : "money is lost");
    cudaFree(d_till);
}
