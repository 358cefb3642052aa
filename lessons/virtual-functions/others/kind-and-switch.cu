#include <cstdio>

enum class Kind { square, triangle };

struct Shape {
    Kind kind;
    int  side;
    __host__ __device__ int area() const {
        switch (kind) {
            case Kind::square: return side * side;
            default:           return side * side / 2;
        }
    }
};

__global__ void measure(Shape shape) {
    printf("area %d\n", shape.area());
}

int main() {
    Shape tile{Kind::square, 5};

    measure<<<1, 1>>>(tile);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
