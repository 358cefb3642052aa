#include <cstdio>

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
    frame.host = new int[3];
    cudaHostRegister(frame.host, bytes, 0);
    cudaMalloc(&frame.device, bytes);
    for (int i = 0; i < 3; ++i) frame.host[i] = 100 * i;

    cudaMemcpyAsync(frame.device, frame.host, bytes,
                    cudaMemcpyHostToDevice);
    invert<<<1, 3>>>(frame.device);
    cudaMemcpyAsync(frame.host, frame.device, bytes,
                    cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    printf("first pixel %d\n", frame.host[0]);

    cudaFree(frame.device);
    cudaHostUnregister(frame.host);
    delete[] frame.host;
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
