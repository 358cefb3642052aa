#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { \
    fprintf(stderr, "%s\n", cudaGetErrorString(e)); exit(1); } } while (0)

struct Mirror {
    int host[4];
    int* device;
    void push() { CHECK(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice)); }
    void pull() { CHECK(cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost)); }
};

__global__ void triple(int* v) { v[threadIdx.x] *= 3; }

int main() {
    Mirror m{{1, 2, 3, 4}, nullptr};
    CHECK(cudaMalloc(&m.device, sizeof m.host));
    m.push();
    triple<<<1, 4>>>(m.device);
    CHECK(cudaGetLastError());
    m.pull();
    for (int v : m.host) printf("%d\n", v);
    CHECK(cudaFree(m.device));
    return 0;
}
