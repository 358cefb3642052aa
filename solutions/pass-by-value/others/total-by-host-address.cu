// fails: The results are right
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
    assess<<<(count + 63) / 64, 64>>>(batch, &total);

    cudaMemcpy(cars, batch.cars, bytes, cudaMemcpyDeviceToHost);
    cudaFree(batch.cars);
    return total;
}
