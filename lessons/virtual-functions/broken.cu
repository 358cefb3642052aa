#include <cstdio>

struct Shape {
    __host__ __device__ virtual int area() const = 0;
};

struct Square : Shape {
    int side;
    __host__ __device__ Square(int s) : side(s) {}
    __host__ __device__ int area() const override {
        return side * side;
    }
};

__global__ void measure(const Shape* shape) {
    printf("area %d\n", shape->area());
}

int main() {
    Square* d_tile;
    cudaMalloc(&d_tile, sizeof(Square));

    Square tile(5);
    cudaMemcpy(d_tile, &tile, sizeof(Square),
               cudaMemcpyHostToDevice);

    measure<<<1, 1>>>(d_tile);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d_tile);
}
