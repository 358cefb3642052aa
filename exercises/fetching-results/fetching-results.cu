// A farm's cisterns each lose a share of their water in a hot week.
// forecast() says what is left in each, and which will run low.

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
    cudaMalloc(&staged.left, bytes);
    cudaMalloc(&staged.is_low, farm.count * sizeof(int));
    cudaMemcpy(staged.litres, farm.litres, bytes,
               cudaMemcpyHostToDevice);

    evaporate<<<(farm.count + 63) / 64, 64>>>(staged);

    cudaMemcpy(farm.left, staged.litres, bytes,
               cudaMemcpyDeviceToHost);

    cudaFree(staged.litres);
    cudaFree(staged.left);
    cudaFree(staged.is_low);
}
