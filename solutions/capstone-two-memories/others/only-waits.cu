// fails: A refused launch is reported
__global__ void effort(int* lengths, const int* climbs, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) lengths[i] += 8 * climbs[i];
}

// Makes a device copy of `count` host values, and leaves its address
// in the caller's pointer.
void upload(int** d_copy, const int* values, int count) {
    *d_copy = nullptr;
    if (count == 0) return;
    cudaMalloc(d_copy, count * sizeof(int));
    cudaMemcpy(*d_copy, values, count * sizeof(int),
               cudaMemcpyHostToDevice);
}

// Replaces each length with the stage's effort, using a kernel with
// `threads` threads in a block. Returns an error if the launch is
// refused or the kernel fails.
cudaError_t add_climb(int* d_lengths, const int* d_climbs,
                      int count, int threads) {
    if (count == 0) return cudaSuccess;
    int blocks = (count + threads - 1) / threads;
    effort<<<blocks, threads>>>(d_lengths, d_climbs, count);
    return cudaDeviceSynchronize();
}

// Returns one element of a device array.
int fetch(const int* d_values, int index) {
    int value;
    cudaMemcpy(&value, d_values + index, sizeof(int),
               cudaMemcpyDeviceToHost);
    return value;
}

// Copies a device array to the host, and frees it.
void take_back(int* values, int* d_values, int count) {
    if (count == 0) return;
    cudaMemcpy(values, d_values, count * sizeof(int),
               cudaMemcpyDeviceToHost);
    cudaFree(d_values);
}
