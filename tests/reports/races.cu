// Races between the threads of one launch, one for each cure.
#include "kernel_cases.h"

__global__ void reverse(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = data[threadIdx.x];  // no_barrier_after_load
    data[threadIdx.x] = tile[63 - threadIdx.x];
}
CASE(no_barrier_after_load) { int* data = ramp(64); reverse<<<1, 64>>>(data); finish(); }

__global__ void transpose(const float* in, float* out) {
    __shared__ float tile[8][9];
    tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 8 + threadIdx.y) * 16 + blockIdx.x * 8 + threadIdx.x];  // two_dimensions
    out[(blockIdx.x * 8 + threadIdx.y) * 16 + blockIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
CASE(two_dimensions) { float *in = ramp<float>(256), *out = zeros<float>(256); transpose<<<dim3(2, 2), dim3(8, 8)>>>(in, out); finish(); }

__global__ void scan(int* data) {
    __shared__ int sums[128];
    sums[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    for (int reach = 1; reach < 128; reach *= 2) {
        if (threadIdx.x >= reach) sums[threadIdx.x] += sums[threadIdx.x - reach];  // scan_in_place
        __syncthreads();
    }
    data[threadIdx.x] = sums[threadIdx.x];
}
CASE(scan_in_place) { int* data = ramp(128); scan<<<1, 128>>>(data); finish(); }

__global__ void sum_tiles(const int* in, int* out) {
    __shared__ int tile[64];
    int sum = 0;
    for (int start = 0; start < 256; start += 64) {
        tile[threadIdx.x] = in[start + threadIdx.x];  // no_barrier_before_reuse
        __syncthreads();
        for (int i = 0; i < 64; ++i) sum += tile[i];
    }
    out[threadIdx.x] = sum;
}
CASE(no_barrier_before_reuse) { int *in = ramp(256), *out = zeros(64); sum_tiles<<<1, 64>>>(in, out); finish(); }

__global__ void warp_sum(int* data) {
    __shared__ volatile int part[64];
    const int t = threadIdx.x;
    part[t] = data[t];
    part[t + 32] = 0;
    __syncwarp();
    for (int half = 16; half > 0; half /= 2) part[t] += part[t + half];  // warp_assumed_in_step
    if (t == 0) data[0] = part[0];
}
CASE(warp_assumed_in_step) { int* data = ramp(32); warp_sum<<<1, 32>>>(data); finish(); }

__global__ void swap_halves(int* data) {
    __shared__ int slots[64];
    slots[threadIdx.x] = data[threadIdx.x];  // warp_sync_between_warps
    __syncwarp();
    data[threadIdx.x] = slots[threadIdx.x ^ 32];
}
CASE(warp_sync_between_warps) { int* data = ramp(64); swap_halves<<<1, 64>>>(data); finish(); }

struct Tally { int total; int bins[4]; };
__global__ void count(const int* values, Tally* tally) {
    tally->bins[values[blockIdx.x * blockDim.x + threadIdx.x] % 4]++;  // histogram_without_atomic
}
CASE(histogram_without_atomic) { int* values = ramp(128); Tally* tally = (Tally*)zeros(5); count<<<2, 64>>>(values, tally); finish(); }

__global__ void keep_largest(const int* values, int* largest) {
    const int value = values[blockIdx.x * blockDim.x + threadIdx.x];
    if (value > *largest)
        *largest = value;  // test_then_store
}
CASE(test_then_store) { int *values = ramp(128), *largest = zeros(1); keep_largest<<<2, 64>>>(values, largest); finish(); }

__global__ void keep_largest_atomically(const int* values, int* largest) {
    const int value = values[blockIdx.x * blockDim.x + threadIdx.x];
    if (value > *largest)
        atomicMax(largest, value);  // test_then_atomic
}
CASE(test_then_atomic) { int *values = ramp(128), *largest = zeros(1); keep_largest_atomically<<<2, 64>>>(values, largest); finish(); }

__global__ void smooth(float* level, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float mean = i > 0 && i < n - 1 ? (level[i - 1] + level[i + 1]) / 2 : 0;
    __syncthreads();
    level[i] = mean;  // stencil_in_place
}
CASE(stencil_in_place) { float* level = ramp<float>(128); smooth<<<2, 64>>>(level, 128); finish(); }

__global__ void total(int* parts, int* sum) {
    if (threadIdx.x == 0) parts[blockIdx.x] = blockIdx.x + 1;  // barrier_between_blocks
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 0)
        for (int i = 0; i < gridDim.x; ++i) *sum += parts[i];
}
CASE(barrier_between_blocks) { int *parts = zeros(4), *sum = zeros(1); total<<<4, 32>>>(parts, sum); finish(); }

__global__ void clear_and_count(int* counter) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *counter = 0;  // cleared_in_the_kernel
    __syncthreads();
    atomicAdd(counter, 1);
}
CASE(cleared_in_the_kernel) { int* counter = zeros(1); clear_and_count<<<4, 32>>>(counter); finish(); }

__global__ void number(int* out) {
    out[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;  // index_without_block
}
CASE(index_without_block) { int* out = zeros(128); number<<<2, 64>>>(out); finish(); }

__global__ void square(int* data) {
    __shared__ int mine;
    mine = data[threadIdx.x];  // shared_for_private
    data[threadIdx.x] = mine * mine;
}
CASE(shared_for_private) { int* data = ramp(64); square<<<1, 64>>>(data); finish(); }

__global__ void keep_odd(const int* values, int* kept, int* count) {
    const int value = values[threadIdx.x];
    if (value % 2 == 0) return;
    const int slot = (*count)++;  // slot_without_atomic
    kept[slot] = value;
}
CASE(slot_without_atomic) { int *values = ramp(64), *kept = zeros(64), *count = zeros(1); keep_odd<<<1, 64>>>(values, kept, count); finish(); }

__global__ void count_in_block_scope(int* counter) {
    atomicAdd_block(counter, 1);  // block_scope_between_blocks
}
CASE(block_scope_between_blocks) { int* counter = zeros(1); count_in_block_scope<<<2, 32>>>(counter); finish(); }

__device__ unsigned finished;
__global__ void last_block_sums(int* parts, int* sum) {
    parts[blockIdx.x] = blockIdx.x + 1;  // flag_without_fence
    if (atomicInc(&finished, gridDim.x) == gridDim.x - 1)
        for (int i = 0; i < gridDim.x; ++i) *sum += parts[i];
}
CASE(flag_without_fence) { int *parts = zeros(4), *sum = zeros(1); last_block_sums<<<4, 1>>>(parts, sum); finish(); }

__global__ void last_block_sums_volatile(volatile int* parts, int* sum) {
    parts[blockIdx.x] = blockIdx.x + 1;  // volatile_in_place_of_a_fence
    if (atomicInc(&finished, gridDim.x) == gridDim.x - 1)
        for (int i = 0; i < gridDim.x; ++i) *sum += parts[i];
}
CASE(volatile_in_place_of_a_fence) { int *parts = zeros(4), *sum = zeros(1); last_block_sums_volatile<<<4, 1>>>(parts, sum); finish(); }

__global__ void add_under_lock(int* lock, int* sum) {
    const int before = *sum;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *sum = before + 1;  // read_outside_the_lock
    __threadfence();
    atomicExch(lock, 0);
}
CASE(read_outside_the_lock) { int *lock = zeros(1), *sum = zeros(1); add_under_lock<<<4, 1>>>(lock, sum); finish(); }

__global__ void any_negative(const int* values, int* found) {
    if (values[threadIdx.x] < 0) *found = 1;  // same_value
}
CASE(same_value) { int *values = ramp(64, -1), *found = zeros(1); any_negative<<<1, 64>>>(values, found); finish(); }

__global__ void one_then_all(int* out) {
    __shared__ int scale;
    if (threadIdx.x == 0) scale = 3;  // right_in_this_run
    out[threadIdx.x] = scale * threadIdx.x;
}
CASE(right_in_this_run) { int* out = zeros(64); one_then_all<<<1, 64>>>(out); finish(); EXPECT(out[63] == 189); }

// The second block writes what the first one read, after more reads than can be remembered.
__global__ void sweep(char* bytes, int count) {
    char sum = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x) sum += bytes[i];
    if (blockIdx.x == 1) bytes[threadIdx.x] = sum;
}
CASE(too_large_to_check) {
    char* bytes;
    cudaMalloc(&bytes, 20 << 20);
    cudaMemset(bytes, 0, 20 << 20);
    sweep<<<2, 1024>>>(bytes, 20 << 20);  // too_large_to_check
    cudaFree(bytes);
}

__global__ void keep_in_a_static(int* out) {
    static int latest[2];
    latest[0] = threadIdx.x;  // function_static
    __syncthreads();
    out[threadIdx.x] = latest[0];
}
CASE(function_static) { int* out = zeros(2); keep_in_a_static<<<1, 2>>>(out); finish(); }
