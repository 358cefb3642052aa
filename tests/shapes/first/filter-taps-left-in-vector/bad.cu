#include <cstdio>
#include <vector>

struct Fir { const float* taps; int order; };

__global__ void convolve(Fir fir, const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < fir.order; ++k) sum += fir.taps[k] * in[threadIdx.x + k];
    out[threadIdx.x] = sum;
}

static float* upload(const std::vector<float>& v) {
    float* p;
    cudaMalloc(&p, v.size() * sizeof(float));
    cudaMemcpy(p, v.data(), v.size() * sizeof(float), cudaMemcpyHostToDevice);
    return p;
}

int main() {
    std::vector<float> taps{0.25f, 0.5f, 0.25f}, signal{4, 8, 12, 8, 4, 0}, smooth(4);
    float* d_signal = upload(signal);
    float* d_smooth = upload(smooth);
    Fir fir;
    fir.order = (int)taps.size();
    fir.taps = taps.data();
    convolve<<<1, 4>>>(fir, d_signal, d_smooth);
    cudaMemcpy(smooth.data(), d_smooth, 4 * sizeof(float), cudaMemcpyDeviceToHost);
    for (float s : smooth) printf("%g\n", s);
    cudaFree(d_signal);
    cudaFree(d_smooth);
    return 0;
}
