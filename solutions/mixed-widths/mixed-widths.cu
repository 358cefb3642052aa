// A tide gauge logs levels as doubles. The device keeps them as floats,
// and takes the harbour's datum off each. Keep the Gauge, and the
// signature of heights_above().

struct Gauge {
    int    count;
    double datum;
    float* levels;  // `count` of them; the results go here
};

__global__ void subtract(Gauge* g) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < g->count) g->levels[i] -= g->datum;
}

void heights_above(float datum, const double* logged, int count,
                   float* heights) {
    if (count == 0) return;
    size_t bytes = count * sizeof(float);

    float* narrowed = new float[count];
    for (int i = 0; i < count; ++i) narrowed[i] = logged[i];

    Gauge staged{count, 0, nullptr};
    cudaMalloc(&staged.levels, bytes);
    cudaMemcpy(staged.levels, narrowed, bytes, cudaMemcpyHostToDevice);
    delete[] narrowed;

    Gauge* d_gauge;
    cudaMalloc(&d_gauge, sizeof(Gauge));
    cudaMemcpy(d_gauge, &staged, sizeof(Gauge), cudaMemcpyHostToDevice);
    double widened = datum;
    cudaMemcpy(&d_gauge->datum, &widened, sizeof widened,
               cudaMemcpyHostToDevice);

    subtract<<<(count + 63) / 64, 64>>>(d_gauge);

    cudaMemcpy(heights, staged.levels, bytes, cudaMemcpyDeviceToHost);
    cudaFree(staged.levels);
    cudaFree(d_gauge);
}
