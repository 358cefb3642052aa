// One access pattern in each kernel. `record` reads Nsight Compute's counters for them.
#include <cstdio>

struct Body {
    float x, y, z, vx, vy, vz, mass, charge;
};
struct Point {
    float x, y, z;
};

#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void in_order(const float* in, float* out) { out[I] = in[I]; }
__global__ void shifted(const float* in, float* out) { out[I + 3] = in[I + 1]; }
__global__ void every_second(const float* in, float* out) { out[2 * I] = in[2 * I]; }
__global__ void down_a_column(const float* in, float* out) { out[I] = in[I * 32]; }
__global__ void all_the_same(const float* in, float* out) { out[I] = in[7]; }
__global__ void reversed(const float* in, float* out) { out[I] = in[127 - I]; }
__global__ void scattered(const float* in, float* out) { out[I * 37 % 128] = in[I * I % 1021]; }
__global__ void one_member(const Body* in, float* out) { out[I] = in[I].x; }
__global__ void whole_point(const Point* in, Point* out) { out[I] = in[I]; }
__global__ void bytes(const char* in, char* out) { out[I] = in[3 * I]; }
__global__ void doubles(const double* in, double* out) { out[I] = in[I]; }
__global__ void vectors(const float4* in, float4* out) { out[I] = in[I]; }
__global__ void some_lanes(const float* in, float* out) {
    if (I % 32 < 10 || I > 120) out[I] = in[I];
}
__global__ void two_arrays(const float* in, float* out) {
    const float* from = I % 2 == 0 ? in : out + 1024;
    out[I] = from[I];
}

// Each fills a shared array in order, and reads it as its name says.
#define SHARED(name, Type, index)                                            \
    __global__ void name(const Type* in, Type* out) {                        \
        __shared__ Type tile[1088];                                          \
        for (int i = threadIdx.x; i < 1088; i += blockDim.x) tile[i] = in[i]; \
        __syncthreads();                                                     \
        const int lane = threadIdx.x % 32;                                   \
        out[I] = tile[index];                                                \
    }

SHARED(shared_in_order, float, lane)
SHARED(shared_every_second, float, 2 * lane)
SHARED(shared_column, float, 32 * lane)
SHARED(shared_padded_column, float, 33 * lane)
SHARED(shared_all_the_same, float, 5 + 0 * lane)
SHARED(shared_scattered, float, lane * lane % 101)
SHARED(shared_bytes, char, lane)
SHARED(shared_doubles, double, lane)
SHARED(shared_doubles_apart, double, 2 * lane)
SHARED(shared_doubles_in_pairs, double, lane / 2)
SHARED(shared_doubles_by_halves, double, lane % 16)
SHARED(shared_doubles_alternating, double, lane % 2 + lane / 4 * 2)
SHARED(shared_doubles_the_same, double, 0 * lane)
SHARED(shared_vectors, float4, lane)
SHARED(shared_vectors_in_pairs, float4, lane / 2)
SHARED(shared_vectors_the_same, float4, 0 * lane)

char *in, *out;

template <class From, class To>
void launch(void (*kernel)(const From*, To*)) {
    kernel<<<2, 64>>>(reinterpret_cast<From*>(in), reinterpret_cast<To*>(out));
}

template <class... Kernels>
void launch_all(Kernels... kernels) {
    (launch(kernels), ...);
}

int main() {
    const size_t size = 32768;
    cudaMalloc(&in, size);
    cudaMalloc(&out, size);
    cudaMemset(in, 0, size);
    cudaMemset(out, 0, size);
    launch_all(in_order, shifted, every_second, down_a_column, all_the_same, reversed, scattered, one_member, whole_point,
               bytes, doubles, vectors, some_lanes, two_arrays);
    launch_all(shared_in_order, shared_every_second, shared_column, shared_padded_column, shared_all_the_same,
               shared_scattered, shared_bytes, shared_doubles, shared_doubles_apart, shared_doubles_in_pairs,
               shared_doubles_by_halves, shared_doubles_alternating, shared_doubles_the_same, shared_vectors,
               shared_vectors_in_pairs, shared_vectors_the_same);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(in);
    cudaFree(out);
}
