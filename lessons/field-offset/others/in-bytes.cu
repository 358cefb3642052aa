#include <cstddef>
#include <cstdio>

struct Voice {
    float* envelope;  // null for a steady note
    float  volume;
};

__global__ void play(const Voice* voices, int which) {
    Voice v = voices[which];
    float scale = v.envelope ? v.envelope[0] : 1;
    printf("starts at volume %.0f\n", v.volume * scale);
}

int main() {
    Voice voices[2] = {{nullptr, 6}, {nullptr, 8}};
    Voice* d_voices;
    cudaMalloc(&d_voices, sizeof voices);
    cudaMemcpy(d_voices, voices, sizeof voices,
               cudaMemcpyHostToDevice);

    float swell[2] = {0.25f, 1}, *d_swell;
    cudaMalloc(&d_swell, sizeof swell);
    cudaMemcpy(d_swell, swell, sizeof swell,
               cudaMemcpyHostToDevice);

    int which = 1;
    char* voice = (char*)(d_voices + which);
    cudaMemcpy(voice + offsetof(Voice, envelope), &d_swell,
               sizeof(float*), cudaMemcpyHostToDevice);

    play<<<1, 1>>>(d_voices, which);
    cudaDeviceSynchronize();

    cudaFree(d_swell);
    cudaFree(d_voices);
}
