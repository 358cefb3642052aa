// launches.cu CASE: programs to step into. Each prints the seconds that its last launch took.
#include <chrono>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

__global__ void product(const float* a, const float* b, float* c, int n) {
    __shared__ float left[16][16], top[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[y][x] = a[row * n + start + x];
        top[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += left[y][k] * top[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void blur(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) sum += in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    }
    out[y * width + x] = sum / 9;
}

__global__ void add(const float* a, const float* b, float* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}

int main(int, char** words) {
    const std::string name = words[1];
    const int count = name == "add" ? 1 << 24 : name == "blur" ? 1920 * 1080 : name == "tiny" ? 64 : 512 * 512;
    std::vector<float> values(count, 1);
    float *a, *b, *c;
    for (float** each : {&a, &b, &c}) cudaMalloc(each, count * sizeof(float));
    for (float* each : {a, b}) cudaMemcpy(each, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    std::chrono::duration<double> last{};
    for (int round = name == "rounds" ? 40 : name == "tiny" ? 10000 : 1; round > 0; --round, std::swap(a, c)) {
        const auto start = std::chrono::steady_clock::now();
        if (name == "product") product<<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, 512);
        if (name == "blur") blur<<<dim3(120, 68), dim3(16, 16)>>>(a, c, 1920, 1080);
        if (name == "rounds") blur<<<dim3(32, 32), dim3(16, 16)>>>(a, c, 512, 512);
        if (name == "add" || name == "tiny") add<<<(count + 255) / 256, min(count, 256)>>>(a, b, c);
        cudaDeviceSynchronize();
        last = std::chrono::steady_clock::now() - start;
    }
    cudaMemcpy(values.data(), a, count * sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("%.6f\n", last.count());
    for (float* each : {a, b, c}) cudaFree(each);
}
