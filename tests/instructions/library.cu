// Ordinary device code that leans on the compiler's libraries and on the scheduler. library.h100.txt is what an H100
// printed; maths results are shown to the digits that the functions' error bounds allow.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

#include <cstdio>

namespace cg = cooperative_groups;

__global__ void maths(float x, double y) {
    printf("%.5g %.5g %.5g %.5g %.5g %.5g %.5g %.5g\n", sinf(x), cosf(x * 1e6f), tanf(x), expf(x), logf(x), powf(x, 2.5f), atan2f(x, -1), erff(x));
    printf("%.5g %.5g %.5g %.5g %.5g %.4g %.4g %.5g\n", tgammaf(x), cbrtf(x), hypotf(x, 2), fmodf(x * 100, 7), tanhf(x), __sinf(x), __expf(x), rsqrtf(x));
    printf("%.13g %.13g %.13g %.13g %.13g %.13g %.13g %.13g\n", sin(y), cos(y * 1e12), exp(y), log(y), pow(y, 2.5), asin(1 / y), lgamma(y), rsqrt(y));
    printf("%g %g %g %ld %g %g\n", floorf(-x), ceil(y), roundf(x), lrint(y), __half2float(hsqrt(__float2half(x))), __low2float(__hfma2(__float2half2_rn(x), __float2half2_rn(2), __float2half2_rn(1))));
    printf("%x %x %x %d %x\n", __vadd4(0x01ff8040u * int(x), 0x7f018040), __vmaxs2(0x80000005u, 0x7000fffeu * int(x)), __byte_perm(0x11223344, int(y), 0x4321), __ffs(int(y) * 8), __vabsdiffu4(0x10203040, 0x40302010 * int(x)));
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
struct Shape { __device__ virtual int sides() const = 0; __device__ virtual ~Shape() {} };
struct Triangle : Shape { __device__ int sides() const override { return 3; } };
struct Polygon : Shape { int n; __device__ Polygon(int count) : n(count) {} __device__ int sides() const override { return n; } };
struct Mixed { char tag; double weight; short marks[3]; };
__device__ __noinline__ Mixed scaled(Mixed m, int by) { m.weight *= by; m.marks[by % 3] += m.tag; return m; }

__global__ void calls(int* out) {
    const int t = threadIdx.x;
    Shape* shape = t % 3 == 0 ? static_cast<Shape*>(new Triangle) : new Polygon(t);
    int value = fibonacci(t % 7) + shape->sides();
    delete shape;
    switch (t % 9) { case 0: value += 5; break; case 1: value *= 3; break; case 2: value -= 7; case 3: value ^= 9; break; case 5: value = -value; break; case 6: value <<= 2; break; default: ++value; }
    const Mixed m = scaled({static_cast<char>(t), 0.5, {1, 2, 3}}, t);
    atomicAdd(out, value + static_cast<int>(m.weight) + m.marks[1]);
}

__global__ void groups(int* out) {
    __shared__ int partial[8];
    const cg::thread_block block = cg::this_thread_block();
    const auto tile = cg::tiled_partition<16>(block);
    const int sum = cg::reduce(tile, static_cast<int>(block.thread_rank()), cg::plus<int>());
    if (tile.thread_rank() == 0) partial[tile.meta_group_rank()] = sum;
    block.sync();
    int mine = partial[threadIdx.x % 8];
    if (threadIdx.x % 2 == 0) mine += __shfl_xor_sync(~0u, mine, 1); else mine -= __shfl_xor_sync(~0u, 2 * mine, 1);
    if (threadIdx.x % 4 == 1) { const auto odd = cg::coalesced_threads(); if (odd.thread_rank() == 0) atomicAdd(out, odd.size()); }
    atomicAdd(out, mine * (threadIdx.x % 5) + __syncthreads_count(threadIdx.x % 3 == 0));
}

__device__ int lock, baton;
__global__ void spin_lock(int* out) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    *static_cast<volatile int*>(out) = *static_cast<volatile int*>(out) + 1;
    __threadfence();
    atomicExch(&lock, 0);
}

// The last block goes first, so no block can finish on its own.
__global__ void relay(int* out) {
    while (*static_cast<volatile int*>(&baton) != gridDim.x - 1 - blockIdx.x) {}
    *static_cast<volatile int*>(out) = *static_cast<volatile int*>(out) * 3 + blockIdx.x;
    __threadfence();
    atomicAdd(&baton, 1);
}

__global__ void vectors(int* out) {
    extern __shared__ float4 cells[];
    cells[threadIdx.x] = make_float4(threadIdx.x, 1, 2, 3);
    __syncthreads();
    const float4 other = cells[blockDim.x - 1 - threadIdx.x];
    const uchar4 bytes = make_uchar4(other.x, other.y, 250, other.w);
    int local[16];
    for (int i = 0; i < 16; ++i) local[i] = i * bytes.x;
    atomicMax(out, local[(threadIdx.x * 7) % 16] + bytes.z + static_cast<signed char>(bytes.z));
}

int main() {
    maths<<<1, 1>>>(1.25f, 2.75);
    int* out;
    cudaMallocManaged(&out, 5 * sizeof(int));
    cudaMemset(out, 0, 5 * sizeof(int));
    calls<<<2, 45>>>(out);
    groups<<<3, 128>>>(out + 1);
    spin_lock<<<3, 70>>>(out + 2);
    relay<<<6, 1>>>(out + 3);
    vectors<<<1, 100, 100 * sizeof(float4)>>>(out + 4);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%d %d %d %d %d\n", out[0], out[1], out[2], out[3], out[4]);
    cudaFree(out);
}
