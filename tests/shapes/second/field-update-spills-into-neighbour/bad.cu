#include <cstdio>
#include <vector>

struct Batch { int count; int scale; int offset; };

__global__ void weigh(const Batch* b, int* out) { *out = b->count * b->scale + b->offset; }

int main() {
    Batch batch{0, 5, 1}, *d_batch;
    int out = 0, *d_out;
    cudaMalloc(&d_batch, sizeof batch);
    cudaMalloc(&d_out, sizeof out);
    cudaMemcpy(d_batch, &batch, sizeof batch, cudaMemcpyHostToDevice);

    std::vector<int> pending{4, 8, 15};
    auto count = pending.size();
    cudaMemcpy(&d_batch->count, &count, sizeof count, cudaMemcpyHostToDevice);
    weigh<<<1, 1>>>(d_batch, d_out);
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("weight %d\n", out);
    cudaFree(d_batch);
    cudaFree(d_out);
    return 0;
}
