// fails: The results are right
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

    int* d_curve;
    cudaMalloc(&d_curve, 8 * sizeof(int));
    cudaMemcpy(d_curve, curve, 8 * sizeof(int),
               cudaMemcpyHostToDevice);

    int* d_bright;
    cudaMalloc(&d_bright, bytes);

    int blocks = (count + 63) / 64;
    apply_curve<<<blocks, 64>>>(d_pixels, d_curve, d_bright,
                                count, exposure);
    cudaDeviceSynchronize();

    cudaFree(d_pixels);
    cudaFree(d_curve);
    cudaFree(d_bright);
}
