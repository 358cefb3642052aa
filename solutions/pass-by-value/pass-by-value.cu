// A speed camera has caught some drivers. issue_fines() turns each
// speed into a fine, and returns the total of the fines.

struct Batch {
    int* cars;   // on the device: speeds in, fines out
    int  count;
    int  limit;
    int  rate;   // pence for each km/h over the limit
};

__global__ void assess(Batch batch, int* total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= batch.count) return;
    batch.cars[i] = (batch.cars[i] - batch.limit) * batch.rate;
    atomicAdd(total, batch.cars[i]);  // += for many threads at once
}

// Keep this function's name, parameters and return type.
int issue_fines(int* cars, int count, int limit, int rate) {
    if (count == 0) return 0;
    size_t bytes = count * sizeof(int);

    Batch batch{nullptr, count, limit, rate};
    cudaMalloc(&batch.cars, bytes);
    cudaMemcpy(batch.cars, cars, bytes, cudaMemcpyHostToDevice);

    int total = 0;
    int* d_total;
    cudaMalloc(&d_total, sizeof(int));
    cudaMemcpy(d_total, &total, sizeof(int), cudaMemcpyHostToDevice);

    assess<<<(count + 63) / 64, 64>>>(batch, d_total);

    cudaMemcpy(cars, batch.cars, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_total);
    cudaFree(batch.cars);
    return total;
}
