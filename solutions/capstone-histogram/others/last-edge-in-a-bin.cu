// fails: The results are right

constexpr int bin_count = 8;

struct Histogram {
    int   bins[bin_count];  // bin k starts at low + k * width
    int   below;            // less than low
    int   above;            // low + bin_count * width, or more
    float sum;              // of all the samples, in a bin or not
    float squares;          // the sum of their squares
};

constexpr int threads = 128;

__global__ void gather(const float* samples, int count, float low,
                       float width, Histogram* whole) {
    __shared__ Histogram part;
    if (threadIdx.x == 0) part = {};
    __syncthreads();

    int i = blockIdx.x * threads + threadIdx.x;
    if (i < count) {
        float sample = samples[i];
        float bin = floorf((sample - low) / width);
        if (bin < 0) atomicAdd(&part.below, 1);
        else if (bin > bin_count) atomicAdd(&part.above, 1);
        else atomicAdd(&part.bins[int(bin)], 1);
        atomicAdd(&part.sum, sample);
        atomicAdd(&part.squares, sample * sample);
    }
    __syncthreads();

    if (threadIdx.x < bin_count)
        atomicAdd(&whole->bins[threadIdx.x], part.bins[threadIdx.x]);
    if (threadIdx.x > 0) return;
    atomicAdd(&whole->below, part.below);
    atomicAdd(&whole->above, part.above);
    atomicAdd(&whole->sum, part.sum);
    atomicAdd(&whole->squares, part.squares);
}

// Sets every member of `result`, also when there are no samples.
void measure(const float* samples, int count, float low, float width,
             Histogram& result) {
    result = {};
    if (count == 0) return;
    float* d_samples;
    Histogram* d_whole;
    cudaMalloc(&d_samples, count * sizeof(float));
    cudaMalloc(&d_whole, sizeof(Histogram));
    cudaMemcpy(d_samples, samples, count * sizeof(float),
               cudaMemcpyHostToDevice);
    cudaMemset(d_whole, 0, sizeof(Histogram));

    gather<<<(count + threads - 1) / threads, threads>>>(
        d_samples, count, low, width, d_whole);

    cudaMemcpy(&result, d_whole, sizeof(Histogram),
               cudaMemcpyDeviceToHost);
    cudaFree(d_whole);
    cudaFree(d_samples);
}
