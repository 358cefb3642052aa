#include <cstdio>

struct Metal {
    int density, price;
};

struct Stock { int count; Metal* metals; };

__constant__ Stock stock;

__global__ void quote(int* costs, int volume) {
    Metal metal = stock.metals[threadIdx.x];
    costs[threadIdx.x] =
        volume * metal.density * metal.price;
}

int main() {
    Metal iron{8, 2}, lead{11, 3};
    Metal both[2] = {iron, lead}, *d_both;
    cudaMalloc(&d_both, sizeof both);
    cudaMemcpy(d_both, both, sizeof both,
               cudaMemcpyHostToDevice);
    Stock staged{2, d_both};
    cudaMemcpyToSymbol(stock, &staged, sizeof staged);

    int costs[2] = {}, *d_costs;
    cudaMalloc(&d_costs, sizeof costs);
    quote<<<1, 2>>>(d_costs, 10);
    cudaError_t status = cudaMemcpy(costs, d_costs,
        sizeof costs, cudaMemcpyDeviceToHost);
    printf("%s, iron %d, lead %d\n",
           cudaGetErrorName(status), costs[0], costs[1]);
    cudaFree(d_both);
    cudaFree(d_costs);
}
