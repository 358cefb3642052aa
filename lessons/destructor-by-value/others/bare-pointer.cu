#include <cstdio>

struct Table {
    int* cells;

    explicit Table(int count) {
        cudaMalloc(&cells, count * sizeof(int));
    }
    ~Table() { cudaFree(cells); }
};

__global__ void tabulate(int* cells, int times) {
    cells[threadIdx.x] = (threadIdx.x + 1) * times;
}

int main() {
    Table sevens(3);
    tabulate<<<1, 3>>>(sevens.cells, 7);

    int row[3] = {};
    cudaError_t status = cudaMemcpy(row, sevens.cells,
        sizeof row, cudaMemcpyDeviceToHost);
    printf("%s, three sevens are %d\n",
           cudaGetErrorName(status), row[2]);
}
