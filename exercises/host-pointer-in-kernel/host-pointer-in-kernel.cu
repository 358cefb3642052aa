// develop() brightens a photograph. Each pixel is a shade
// from 0 to 7, and `curve` holds the 8 shades' brightnesses.

__global__ void apply_curve(const int* pixels, const int* curve,
                            int* bright, int count, int exposure) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) bright[i] = curve[pixels[i]] * exposure;
}

// Keep this function's name and parameters. The caller's arrays
// are on the host: `pixels` and `bright` have `count` elements.
void develop(const int* pixels, const int* curve,
             int* bright, int count, int exposure) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);

    int* d_pixels;
    cudaMalloc(&d_pixels, bytes);
    cudaMemcpy(d_pixels, pixels, bytes, cudaMemcpyHostToDevice);

    int blocks = (count + 63) / 64;
    apply_curve<<<blocks, 64>>>(d_pixels, curve, bright,
                                count, exposure);
    cudaDeviceSynchronize();

    cudaFree(d_pixels);
}
