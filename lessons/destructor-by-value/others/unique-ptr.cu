#include <cstdio>
#include <memory>

struct FreeDevice {
    void operator()(int* p) const { cudaFree(p); }
};

__global__ void tabulate(int* cells, int times) {
    cells[threadIdx.x] = (threadIdx.x + 1) * times;
}

int main() {
    int* cells;
    cudaMalloc(&cells, 3 * sizeof(int));
    std::unique_ptr<int, FreeDevice> sevens(cells);
    tabulate<<<1, 3>>>(sevens.get(), 7);

    int row[3] = {};
    cudaError_t status = cudaMemcpy(row, sevens.get(),
        sizeof row, cudaMemcpyDeviceToHost);
    printf("%s, three sevens are %d\n",
           cudaGetErrorName(status), row[2]);
}
