#include <cstdio>

__global__ void shade(int* pixels, int frame) { pixels[threadIdx.x] = frame * 16 + threadIdx.x; }

class Renderer {
    int* scratch_ = nullptr;
    int width_;
public:
    explicit Renderer(int width) : width_(width) {}
    Renderer(const Renderer&) = delete;
    ~Renderer() { cudaFree(scratch_); }
    int render(int frame) {
        if (!scratch_) cudaMalloc(&scratch_, width_ * sizeof(int));
        shade<<<1, width_>>>(scratch_, frame);
        int corner = 0;
        cudaMemcpy(&corner, scratch_ + width_ - 1, sizeof corner, cudaMemcpyDeviceToHost);
        return corner;
    }
};

int main() {
    Renderer renderer(16);
    for (int frame = 0; frame < 3; ++frame) printf("%d\n", renderer.render(frame));
    return 0;
}
