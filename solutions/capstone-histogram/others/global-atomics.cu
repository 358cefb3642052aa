// fails: Each block gathers its part first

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
    int i = blockIdx.x * threads + threadIdx.x;
    if (i < count) {
        float sample = samples[i];
        float bin = floorf((sample - low) / width);
        if (bin < 0) atomicAdd(&whole->below, 1);
        else if (bin >= bin_count) atomicAdd(&whole->above, 1);
        else atomicAdd(&whole->bins[int(bin)], 1);
        atomicAdd(&whole->sum, sample);
        atomicAdd(&whole->squares, sample * sample);
    }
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
