// passes
__global__ void drop(const int* starts, int balls, int* total, int* heights) {
    int n = 0;
    for (int b = 0; b < balls; ++b) {
        for (int h = starts[b] * 2 / 5; h >= 2000; h = h * 2 / 5, ++n)
            if (heights) heights[n] = h;
    }
    *total = n;
}

int record(const int* starts, int balls, int* heights) {
    if (balls == 0) return 0;
    int total, *d_starts, *d_total, *d_heights;
    cudaMalloc(&d_starts, balls * sizeof(int));
    cudaMalloc(&d_total, sizeof(int));
    cudaMemcpy(d_starts, starts, balls * sizeof(int), cudaMemcpyHostToDevice);

    drop<<<1, 1>>>(d_starts, balls, d_total, nullptr);
    cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
    cudaMalloc(&d_heights, total * sizeof(int));
    drop<<<1, 1>>>(d_starts, balls, d_total, d_heights);
    cudaMemcpy(heights, d_heights, total * sizeof(int), cudaMemcpyDeviceToHost);

    cudaFree(d_heights);
    cudaFree(d_total);
    cudaFree(d_starts);
    return total;
}
