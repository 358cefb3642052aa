// A studio fades a clip. The caller's two streams are for copies and for
// kernels, and its Clip and samples are in pinned memory. The faded
// samples must be in place when fade() returns.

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
    cudaEvent_t sent, faded;
    cudaEventCreate(&sent);
    cudaEventCreate(&faded);

    cudaMemcpyAsync(d_clip, clip, sizeof(Clip),
                    cudaMemcpyHostToDevice, copies);
    cudaMemcpyAsync(d_samples, samples, bytes,
                    cudaMemcpyHostToDevice, copies);
    cudaEventRecord(sent, copies);
    cudaStreamWaitEvent(work, sent);

    int blocks = (clip->length + 63) / 64;
    apply<<<blocks, 64, 0, work>>>(d_clip, d_samples);
    cudaEventRecord(faded, work);
    cudaStreamWaitEvent(copies, faded);

    cudaMemcpyAsync(samples, d_samples, bytes,
                    cudaMemcpyDeviceToHost, copies);
    cudaStreamSynchronize(copies);

    cudaEventDestroy(faded);
    cudaEventDestroy(sent);
    cudaFree(d_samples);
    cudaFree(d_clip);
}
