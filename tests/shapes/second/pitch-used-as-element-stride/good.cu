#include <cstdio>

struct Plane {
    float* data;
    size_t pitch;
    int width, height;
    __device__ float& at(int x, int y) const {
        return reinterpret_cast<float*>(reinterpret_cast<char*>(data) + y * pitch)[x];
    }
};

__global__ void gradient(Plane p) {
    p.at(threadIdx.x, threadIdx.y) = threadIdx.x + 10.0f * threadIdx.y;
}

int main() {
    Plane p{nullptr, 0, 5, 3};
    cudaMallocPitch(&p.data, &p.pitch, p.width * sizeof(float), p.height);
    gradient<<<1, dim3(p.width, p.height)>>>(p);
    float image[3][5] = {};
    cudaMemcpy2D(image, sizeof image[0], p.data, p.pitch, p.width * sizeof(float), p.height,
                 cudaMemcpyDeviceToHost);
    printf("%g %g\n", image[1][1], image[2][4]);
    cudaFree(p.data);
    return 0;
}
