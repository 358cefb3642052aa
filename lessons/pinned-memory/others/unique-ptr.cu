#include <cstdio>
#include <memory>

struct FreePinned {
    void operator()(int* p) const { cudaFreeHost(p); }
};
struct FreeDevice {
    void operator()(int* p) const { cudaFree(p); }
};

// One video frame, with a buffer on each side.
struct Frame {
    int* host;
    int* device;
};

__global__ void invert(int* pixels) {
    pixels[threadIdx.x] = 255 - pixels[threadIdx.x];
}

int main() {
    const size_t bytes = 3 * sizeof(int);
    Frame frame;
    cudaMallocHost(&frame.host, bytes);
    cudaMalloc(&frame.device, bytes);
    std::unique_ptr<int, FreePinned> pinned(frame.host);
    std::unique_ptr<int, FreeDevice> device(frame.device);
    for (int i = 0; i < 3; ++i) frame.host[i] = 100 * i;

    cudaMemcpyAsync(frame.device, frame.host, bytes,
                    cudaMemcpyHostToDevice);
    invert<<<1, 3>>>(frame.device);
    cudaMemcpyAsync(frame.host, frame.device, bytes,
                    cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    printf("first pixel %d\n", frame.host[0]);
}
