#include <cstdio>
#include <vector>

struct Channel {
    float* d_gain;
    explicit Channel(float gain) {
        cudaMalloc(&d_gain, sizeof gain);
        cudaMemcpy(d_gain, &gain, sizeof gain, cudaMemcpyHostToDevice);
    }
    Channel(Channel&& other) noexcept : d_gain(other.d_gain) { other.d_gain = nullptr; }
    ~Channel() { cudaFree(d_gain); }
};

__global__ void boost(float* gain) { *gain *= 2.0f; }

int main() {
    std::vector<Channel> mixer;
    mixer.reserve(2);
    for (float gain : {0.5f, 1.5f})
        mixer.push_back(Channel(gain));
    for (Channel& c : mixer) {
        float gain = 0;
        boost<<<1, 1>>>(c.d_gain);
        cudaMemcpy(&gain, c.d_gain, sizeof gain, cudaMemcpyDeviceToHost);
        printf("%g\n", gain);
    }
    return 0;
}
