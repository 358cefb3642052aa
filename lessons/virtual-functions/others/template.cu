#include <cstdio>

struct Square {
    int side;
    __host__ __device__ int area() const {
        return side * side;
    }
};

template <class Shape>
__global__ void measure(Shape shape) {
    printf("area %d\n", shape.area());
}

int main() {
    Square tile{5};

    measure<<<1, 1>>>(tile);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
