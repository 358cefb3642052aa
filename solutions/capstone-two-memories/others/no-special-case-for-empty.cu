// passes
__global__ void effort(int* lengths, const int* climbs, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) lengths[i] += 8 * climbs[i];
}
void upload(int** d_copy, const int* values, int count) {
    int* fresh;
    cudaMalloc(&fresh, count * sizeof(int));
    cudaMemcpy(fresh, values, count * sizeof(int), cudaMemcpyDefault);
    *d_copy = fresh;
}
cudaError_t add_climb(int* d_lengths, const int* d_climbs, int count, int threads) {
    effort<<<1, threads>>>(d_lengths, d_climbs, count);
    cudaDeviceSynchronize();
    return cudaPeekAtLastError();
}
int fetch(const int* d_values, int index) {
    int value;
    cudaMemcpy(&value, &d_values[index], sizeof value, cudaMemcpyDefault);
    return value;
}
void take_back(int* values, int* d_values, int count) {
    cudaMemcpy(values, d_values, count * sizeof(int), cudaMemcpyDefault);
    cudaFree(d_values);
}
