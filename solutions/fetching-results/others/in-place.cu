// passes

struct Cisterns {
    int    count;
    float  share;    // that is lost
    float  reserve;  // less than this is low
    float* litres;   // `count` of them, as are the two below
    float* left;     // result
    int*   is_low;   // result: 1 or 0
};

__global__ void evaporate(Cisterns c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= c.count) return;
    c.left[i] = c.litres[i] * (1 - c.share);
    c.is_low[i] = c.left[i] < c.reserve;
}

void forecast(Cisterns& farm) {
    if (farm.count == 0) return;
    size_t bytes = farm.count * sizeof(float);

    Cisterns staged = farm;
    cudaMalloc(&staged.litres, bytes);
    staged.left = staged.litres;
    cudaMalloc(&staged.is_low, farm.count * sizeof(int));
    cudaMemcpy(staged.litres, farm.litres, bytes,
               cudaMemcpyHostToDevice);

    evaporate<<<(farm.count + 63) / 64, 64>>>(staged);

    cudaMemcpy(farm.left, staged.left, bytes,
               cudaMemcpyDeviceToHost);
    cudaMemcpy(farm.is_low, staged.is_low, farm.count * sizeof(int),
               cudaMemcpyDeviceToHost);

    cudaFree(staged.litres);
    cudaFree(staged.is_low);
}
