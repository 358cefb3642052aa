// passes

struct Clip {
    int   length;
    float start;  // the gain of the first sample
    float step;   // what it falls by at each one after that
};

__global__ void apply(const Clip* clip, float* samples) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < clip->length) samples[i] *= clip->start - i * clip->step;
}

void fade(const Clip* clip, float* samples,
          cudaStream_t copies, cudaStream_t work) {
    if (clip->length == 0) return;
    size_t bytes = clip->length * sizeof(float);
    Clip* d_clip;
    float* d_samples;
    cudaMalloc(&d_clip, sizeof(Clip));
    cudaMalloc(&d_samples, bytes);

    cudaMemcpyAsync(d_clip, clip, sizeof(Clip),
                    cudaMemcpyHostToDevice, work);
    cudaMemcpyAsync(d_samples, samples, bytes,
                    cudaMemcpyHostToDevice, work);

    int blocks = (clip->length + 63) / 64;
    apply<<<blocks, 64, 0, work>>>(d_clip, d_samples);

    cudaMemcpyAsync(samples, d_samples, bytes,
                    cudaMemcpyDeviceToHost, work);
    cudaStreamSynchronize(work);

    cudaFree(d_samples);
    cudaFree(d_clip);
}
