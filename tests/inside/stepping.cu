// Five kernels with loops, calls and divergence. `record` steps one thread of each in cuda-gdb.
#include <cstdio>

struct Vec {
    float x, y;
};
struct Matrix {
    int n;
    float* cells;
};

__global__ void loops(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int row = 0; row < 3; ++row) {
        int weight = row + 1;
        for (int k = 0; k < 2; ++k) {
            int value = in[(i + row * 2 + k) % n];
            sum += weight * value;
        }
    }
    long long wide = 3000000000LL + sum;
    out[i] = sum + (int)(wide % 7);
}

__device__ float dot(Vec a, const Vec& b) {
    float result = a.x * b.x;
    result += a.y * b.y;
    return result;
}

__device__ void scale(Vec* v, float by) {
    v->x *= by;
    v->y *= by;
}

__global__ void calls(float* out) {
    int i = threadIdx.x;
    Vec v{1.5f, 0.25f * i};
    Vec w{2.0f, -1.0f};
    float first = dot(v, w);
    scale(&v, 3.0f);
    float second = dot(w, v);
    double both = first + 0.1 * second;
    out[i] = (float)both;
}

__global__ void branches(int* out) {
    unsigned value = threadIdx.x + 1;
    int steps = 0;
    while (value != 1) {
        if (value % 2 == 0) {
            value /= 2;
        } else {
            value = 3 * value + 1;
        }
        ++steps;
        if (steps > 9) break;
    }
    int kind = 0;
    switch (steps % 3) {
        case 0:
            kind = 10;
            break;
        case 1:
            kind = 20;
            break;
        default:
            kind = 30;
    }
    out[threadIdx.x] = kind + steps;
}

__device__ int factorial(int n) {
    if (n < 2) return 1;
    int rest = factorial(n - 1);
    return n * rest;
}

__global__ void recursion(int* out) {
    int depth = threadIdx.x % 5;
    int table[3] = {depth, 2 * depth, 0};
    int product = factorial(depth);
    table[2] = product;
    out[threadIdx.x] = table[depth % 3] + product;
}

__global__ void tiles(Matrix a, Matrix b, Matrix c) {
    __shared__ float left[2][2], top[2][2];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 2 + y;
    int column = blockIdx.x * 2 + x;
    float sum = 0;
    for (int start = 0; start < a.n; start += 2) {
        left[y][x] = a.cells[row * a.n + start + x];
        top[y][x] = b.cells[(start + y) * b.n + column];
        __syncthreads();
        for (int k = 0; k < 2; ++k) {
            sum += left[y][k] * top[k][x];
        }
        __syncthreads();
    }
    c.cells[row * c.n + column] = sum;
}

int main() {
    int numbers[128];
    float reals[16];
    for (int i = 0; i < 128; ++i) numbers[i] = i * i % 23;
    for (int i = 0; i < 16; ++i) reals[i] = 0.5f * i - 2;
    int *in, *out;
    float *matrix, *results;
    cudaMalloc(&in, sizeof numbers);
    cudaMalloc(&out, sizeof numbers);
    cudaMalloc(&matrix, sizeof reals);
    cudaMalloc(&results, 32 * sizeof(float));
    cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaMemcpy(matrix, reals, sizeof reals, cudaMemcpyHostToDevice);
    loops<<<2, 64>>>(in, out, 128);
    calls<<<1, 32>>>(results);
    branches<<<1, 32>>>(out);
    recursion<<<1, 32>>>(out);
    tiles<<<dim3(2, 2), dim3(2, 2)>>>({4, matrix}, {4, matrix}, {4, results});
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(in);
    cudaFree(out);
    cudaFree(matrix);
    cudaFree(results);
}
