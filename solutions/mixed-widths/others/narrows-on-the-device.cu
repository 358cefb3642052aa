// passes

struct Gauge {
    int    count;
    double datum;
    float* levels;  // `count` of them; the results go here
};

__global__ void subtract(Gauge* g, const double* wide) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < g->count) g->levels[i] = wide[i] - g->datum;
}

void heights_above(float datum, const double* logged, int count,
                   float* heights) {
    if (count == 0) return;
    size_t bytes = count * sizeof(float);

    Gauge staged{count, datum, nullptr};
    cudaMalloc(&staged.levels, bytes);
    double* d_wide;
    cudaMalloc(&d_wide, count * sizeof(double));
    cudaMemcpy(d_wide, logged, count * sizeof(double), cudaMemcpyHostToDevice);

    Gauge* d_gauge;
    cudaMalloc(&d_gauge, sizeof(Gauge));
    cudaMemcpy(d_gauge, &staged, sizeof(Gauge), cudaMemcpyHostToDevice);

    subtract<<<(count + 63) / 64, 64>>>(d_gauge, d_wide);

    cudaMemcpy(heights, staged.levels, bytes, cudaMemcpyDeviceToHost);
    cudaFree(staged.levels);
    cudaFree(d_wide);
    cudaFree(d_gauge);
}
