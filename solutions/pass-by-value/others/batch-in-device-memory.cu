// passes
struct Batch { int* cars; int count, limit, rate, total; };
__global__ void assess(Batch* batch) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= batch->count) return;
    batch->cars[i] = (batch->cars[i] - batch->limit) * batch->rate;
    atomicAdd(&batch->total, batch->cars[i]);
}
int issue_fines(int* cars, int count, int limit, int rate) {
    if (count == 0) return 0;
    Batch batch{nullptr, count, limit, rate, 0}, *d_batch;
    cudaMalloc(&batch.cars, count * sizeof(int));
    cudaMemcpy(batch.cars, cars, count * sizeof(int), cudaMemcpyHostToDevice);
    cudaMalloc(&d_batch, sizeof batch);
    cudaMemcpy(d_batch, &batch, sizeof batch, cudaMemcpyHostToDevice);
    assess<<<(count + 63) / 64, 64>>>(d_batch);
    cudaMemcpy(&batch, d_batch, sizeof batch, cudaMemcpyDeviceToHost);
    cudaMemcpy(cars, batch.cars, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(batch.cars);
    cudaFree(d_batch);
    return batch.total;
}
