// Threads that share memory and are ordered, in each of the ways that CUDA has. None may be accused, but for the last.
#include <cooperative_groups.h>
#include <cuda/atomic>

#include "kernel_cases.h"

namespace cg = cooperative_groups;

__global__ void warp_sum(int* data) {
    __shared__ int part[64];
    const int t = threadIdx.x;
    part[t] = data[t];
    part[t + 32] = 0;
    __syncwarp();
    for (int half = 16; half > 0; half /= 2) {
        const int sum = part[t] + part[t + half];
        __syncwarp();
        part[t] = sum;
        __syncwarp();
    }
    if (t == 0) data[0] = part[0];
}
CASE(correct_warp_sync) { int* data = ramp(32); warp_sum<<<1, 32>>>(data); finish(); EXPECT(data[0] == 496); }

__global__ void rotate_in_tiles(int* data) {
    __shared__ int slots[64];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    slots[threadIdx.x] = data[threadIdx.x];
    tile.sync();
    data[threadIdx.x] = slots[threadIdx.x / 8 * 8 + (threadIdx.x + 1) % 8];
}
CASE(correct_tile_sync) { int* data = ramp(64); rotate_in_tiles<<<1, 64>>>(data); finish(); EXPECT(data[15] == 8); }

__global__ void count(const int* values, int* bins) {
    __shared__ int own[4];
    if (threadIdx.x < 4) own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd_block(&own[values[blockIdx.x * blockDim.x + threadIdx.x] % 4], 1);
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
CASE(correct_atomics) { int *values = ramp(128), *bins = zeros(4); count<<<2, 64>>>(values, bins); finish(); EXPECT(bins[3] == 32); }

__global__ void multiply(int* product) {
    int seen = *product, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(product, assumed, assumed * 2);
    } while (seen != assumed);
}
CASE(correct_compare_and_swap_loop) { int* product = zeros(1); *product = 1; multiply<<<2, 5>>>(product); finish(); EXPECT(*product == 1024); }

__device__ unsigned finished;
__global__ void last_block_sums(int* parts, int* sum) {
    __shared__ bool is_last;
    parts[blockIdx.x * 32 + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (!is_last) return;
    for (int i = threadIdx.x; i < gridDim.x * 32; i += 32) atomicAdd(sum, parts[i]);
    if (threadIdx.x == 0) finished = 0;
}
CASE(correct_fence_and_counter) { int *parts = zeros(128), *sum = zeros(1); last_block_sums<<<4, 32>>>(parts, sum); finish(); EXPECT(*sum == 128); }

__global__ void hand_over(int* message, volatile int* ready) {
    if (blockIdx.x == 1) {
        message[0] = 7;
        __threadfence();
        *ready = 1;
    } else {
        while (*ready == 0) {}
        __threadfence();
        message[1] = message[0];
    }
}
CASE(correct_volatile_flag) { int *message = zeros(2), *ready = zeros(1); hand_over<<<2, 1>>>(message, ready); finish(); EXPECT(message[1] == 7); }

__global__ void count_along(volatile int* totals) {
    while (totals[blockIdx.x] == 0) {}
    totals[blockIdx.x + 1] = totals[blockIdx.x] + 1;
}
CASE(correct_value_that_is_its_own_flag) { int* totals = zeros(5); totals[0] = 1; count_along<<<4, 1>>>(totals); finish(); EXPECT(totals[4] == 5); }

__global__ void hand_over_in_order(int* message, int* ready) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    if (blockIdx.x == 0) {
        message[0] = 7;
        flag.store(1, cuda::memory_order_release);
    } else {
        while (flag.load(cuda::memory_order_acquire) == 0) {}
        message[blockIdx.x] = message[0];
    }
}
CASE(correct_release_and_acquire) { int *message = zeros(3), *ready = zeros(1); hand_over_in_order<<<3, 1>>>(message, ready); finish(); EXPECT(message[2] == 7); }

__global__ void add_under_lock(int* lock, int* sum) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *sum += 1;
    __threadfence();
    atomicExch(lock, 0);
}
CASE(correct_lock) { int *lock = zeros(1), *sum = zeros(1); add_under_lock<<<3, 40>>>(lock, sum); finish(); EXPECT(*sum == 120); }

__global__ void add_under_blocks_lock(int* lock, int* sums) {
    if (threadIdx.x == 0) while (atomicCAS(lock, 0, 1) != 0) {}
    __syncthreads();
    sums[threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(lock, 0);
}
CASE(correct_lock_held_by_a_block) { int *lock = zeros(1), *sums = zeros(64); add_under_blocks_lock<<<5, 64>>>(lock, sums); finish(); EXPECT(sums[63] == 5); }

__global__ void produce_and_consume(int* out) {
    __shared__ int slots[32];
    if (threadIdx.x < 32) {
        slots[threadIdx.x] = threadIdx.x;
        asm volatile("bar.arrive 1, 64;");
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync 1, 64;");
        out[threadIdx.x - 32] = slots[63 - threadIdx.x];
    }
}
CASE(correct_named_barrier) { int* out = zeros(32); produce_and_consume<<<1, 96>>>(out); finish(); EXPECT(out[0] == 31); }

struct Pixel { unsigned char red, green, blue, alpha; };
__global__ void paint(Pixel* pixels) {
    Pixel& pixel = pixels[threadIdx.x];
    if (blockIdx.x == 0) pixel.red = 1;
    if (blockIdx.x == 1) pixel.green = pixel.alpha + 2;
}
CASE(correct_neighbouring_bytes) { Pixel* pixels = (Pixel*)zeros(64); paint<<<2, 64>>>(pixels); finish(); EXPECT(pixels[9].green == 2); }

__global__ void relax(float* level, int parity) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + parity + 1;
    level[i] = (level[i - 1] + level[i + 1]) / 2;
}
CASE(correct_red_and_black) { float* level = ramp<float>(258); relax<<<2, 64>>>(level, 0); relax<<<2, 64>>>(level, 1); finish(); EXPECT(level[9] == 9); }

__global__ void visit(const int* neighbours, int* depth, int* changed) {
    const int next = neighbours[blockIdx.x * blockDim.x + threadIdx.x] % 5;
    if (depth[next] == 0) {
        depth[next] = 1;
        *changed = 1;
    }
}
CASE(correct_breadth_first_marking) { int *neighbours = ramp(128), *depth = zeros(5), *changed = zeros(1); visit<<<2, 64>>>(neighbours, depth, changed); finish(); EXPECT(depth[4] == 1); }

__global__ void meet_in_a_branch(int* out) {
    const auto block = cooperative_groups::this_thread_block();
    out[threadIdx.x] = 1;
    if (threadIdx.x < 3)
        block.sync();  // inlined_barrier
    __syncwarp();
}
CASE(inlined_barrier) { meet_in_a_branch<<<1, 32>>>(zeros(32)); finish(); }
