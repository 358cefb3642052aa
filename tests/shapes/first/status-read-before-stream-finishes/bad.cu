#include <cstdio>

struct Status { int iterations; float residual; };

__global__ void solve(Status* s) {
    float r = 64.0f;
    int it = 0;
    while (r > 1.0f) { r *= 0.5f; ++it; }
    *s = Status{it, r};
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    Status *h_status, *d_status;
    cudaMallocHost(&h_status, sizeof(Status));
    cudaMalloc(&d_status, sizeof(Status));
    *h_status = Status{0, 0};
    solve<<<1, 1, 0, stream>>>(d_status);
    cudaMemcpyAsync(h_status, d_status, sizeof(Status), cudaMemcpyDeviceToHost, stream);
    printf("%d iterations, residual %g\n", h_status->iterations, h_status->residual);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    cudaFree(d_status);
    cudaFreeHost(h_status);
    return 0;
}
