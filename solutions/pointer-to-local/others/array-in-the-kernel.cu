// fails, as the starter does: The results are right

constexpr int most_pixels = 64;

struct Colour {
    const float* channels;  // red, green and blue
};

__device__ Colour balanced(const float* raw, const float* gains, float* channels) {
    for (int c = 0; c < 3; ++c) channels[c] = raw[c] * gains[c];
    return Colour{channels};
}

__global__ void compare(const float* raw, const float* gains,
                        float* contrasts) {
    __shared__ Colour strip[most_pixels];
    int i = threadIdx.x;
    float room[3];
    strip[i] = balanced(raw + 3 * i, gains, room);
    __syncthreads();

    Colour mine = strip[i];
    Colour next = strip[(i + 1) % blockDim.x];
    float contrast = 0;
    for (int c = 0; c < 3; ++c)
        contrast += fabsf(mine.channels[c] - next.channels[c]);
    contrasts[i] = contrast;
}

void find_edges(const float* raw, int pixels, const float gains[3],
                float* contrasts) {
    if (pixels == 0) return;
    size_t bytes = pixels * sizeof(float);
    float *d_raw, *d_gains, *d_contrasts;
    cudaMalloc(&d_raw, 3 * bytes);
    cudaMalloc(&d_gains, 3 * sizeof(float));
    cudaMalloc(&d_contrasts, bytes);
    cudaMemcpy(d_raw, raw, 3 * bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_gains, gains, 3 * sizeof(float), cudaMemcpyHostToDevice);

    compare<<<1, pixels>>>(d_raw, d_gains, d_contrasts);

    cudaMemcpy(contrasts, d_contrasts, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_contrasts);
    cudaFree(d_gains);
    cudaFree(d_raw);
}
