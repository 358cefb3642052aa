#include <cstdio>

struct Shape {
    int (*area)(int);
    int side;
};

__device__ int square(int side) { return side * side; }
__device__ int (*d_square)(int) = square;

__global__ void measure(Shape shape) {
    printf("area %d\n", shape.area(shape.side));
}

int main() {
    Shape tile{nullptr, 5};
    cudaMemcpyFromSymbol(&tile.area, d_square,
                         sizeof tile.area);

    measure<<<1, 1>>>(tile);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
