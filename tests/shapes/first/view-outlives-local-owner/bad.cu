#include <cstdio>
#include <memory>

struct CudaFree { void operator()(int* p) const { cudaFree(p); } };
struct Table { int* entries; int size; };

__global__ void look_up(Table t, int* out) { out[threadIdx.x] = t.entries[t.size - 1 - threadIdx.x]; }

Table make_primes() {
    const int primes[] = {2, 3, 5, 7, 11, 13};
    int* raw;
    cudaMalloc(&raw, sizeof primes);
    std::unique_ptr<int, CudaFree> owner(raw);
    cudaMemcpy(owner.get(), primes, sizeof primes, cudaMemcpyHostToDevice);
    return Table{owner.get(), 6};
}

int main() {
    int out[3] = {}, *d_out;
    cudaMalloc(&d_out, sizeof out);
    Table primes = make_primes();
    look_up<<<1, 3>>>(primes, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", out[0], out[1], out[2]);
    cudaFree(d_out);
    return 0;
}
