#include <cstdio>

struct Metal {
    int density, price;
};

__constant__ Metal metals[2];
__constant__ int made_of[3] = {0, 1, 0};

__global__ void quote(int* costs, int volume) {
    Metal metal = metals[made_of[threadIdx.x]];
    costs[threadIdx.x] =
        volume * metal.density * metal.price;
}

int main() {
    Metal iron{8, 2}, lead{11, 3};
    Metal stock[2] = {iron, lead};
    cudaMemcpyToSymbol(metals, stock, sizeof stock);

    int costs[3] = {}, *d_costs;
    cudaMalloc(&d_costs, sizeof costs);
    quote<<<1, 3>>>(d_costs, 10);
    cudaError_t status = cudaMemcpy(costs, d_costs,
        sizeof costs, cudaMemcpyDeviceToHost);
    printf("%s, iron %d, lead %d\n",
           cudaGetErrorName(status), costs[0], costs[1]);
    cudaFree(d_costs);
}
