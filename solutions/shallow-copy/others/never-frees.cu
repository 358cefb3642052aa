// fails: All device memory is freed
struct Recording { int length; int gain; int* samples; int* noise; };
__global__ void denoise(Recording r) {
    for (int i = threadIdx.x; i < r.length; i += blockDim.x) r.samples[i] = (r.samples[i] - r.noise[i]) * r.gain;
}
void clean(Recording& r) {
    const size_t bytes = r.length * sizeof(int);
    int* both;
    cudaMalloc(&both, 2 * bytes);
    cudaMemcpy(both, r.samples, bytes, cudaMemcpyDefault);
    cudaMemcpy(both + r.length, r.noise, bytes, cudaMemcpyDefault);
    denoise<<<1, 32>>>({r.length, r.gain, both, both + r.length});
    cudaMemcpy(r.samples, both, bytes, cudaMemcpyDefault);
}
