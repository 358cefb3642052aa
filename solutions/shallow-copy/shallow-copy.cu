// A recording comes with a measurement of the room's noise.
// clean() takes the noise out and turns up the volume.

struct Recording {
    int  length;
    int  gain;
    int* samples;  // `length` of them; the results go here
    int* noise;    // `length` of them
};

__global__ void denoise(Recording* r) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < r->length)
        r->samples[i] = (r->samples[i] - r->noise[i]) * r->gain;
}

void clean(Recording& recording) {
    if (recording.length == 0) return;
    size_t bytes = recording.length * sizeof(int);

    Recording staged = recording;
    cudaMalloc(&staged.samples, bytes);
    cudaMalloc(&staged.noise, bytes);
    cudaMemcpy(staged.samples, recording.samples, bytes,
               cudaMemcpyHostToDevice);
    cudaMemcpy(staged.noise, recording.noise, bytes,
               cudaMemcpyHostToDevice);

    Recording* d_recording;
    cudaMalloc(&d_recording, sizeof(Recording));
    cudaMemcpy(d_recording, &staged, sizeof(Recording),
               cudaMemcpyHostToDevice);

    denoise<<<(recording.length + 63) / 64, 64>>>(d_recording);
    cudaMemcpy(recording.samples, staged.samples, bytes,
               cudaMemcpyDeviceToHost);

    cudaFree(staged.samples);
    cudaFree(staged.noise);
    cudaFree(d_recording);
}
