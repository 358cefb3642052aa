// Locals whose types are the toolkit's.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void mix(float* out) {
    auto group = cooperative_groups::this_thread_block();
    half2 pair(1.5f, -0.1f);
    __nv_bfloat16 rough = 300.0f;
    group.sync();
    out[group.thread_rank()] = float(pair.x) + float(rough);
}

int main() {
    float* out;
    cudaMalloc(&out, sizeof(float));
    mix<<<1, 1>>>(out);
    cudaFree(out);
}
