#include <cstdio>

struct Mixer { float gain; };

__global__ void play(const Mixer* mixer, float sample) {
    printf("level %.0f\n", sample * mixer->gain);
}

int main() {
    cudaStream_t work;
    cudaStreamCreate(&work);

    Mixer *mixer, *d_mixer;
    cudaMallocHost(&mixer, sizeof(Mixer));
    cudaMalloc(&d_mixer, sizeof(Mixer));
    cudaMemset(d_mixer, 0, sizeof(Mixer));  // silent

    mixer->gain = 3;
    cudaMemcpyAsync(d_mixer, mixer, sizeof(Mixer),
                    cudaMemcpyHostToDevice, work);

    play<<<1, 1, 0, work>>>(d_mixer, 10);
    cudaStreamSynchronize(work);

    cudaFree(d_mixer);
    cudaFreeHost(mixer);
    cudaStreamDestroy(work);
}
