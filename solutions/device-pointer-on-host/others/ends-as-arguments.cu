// passes
__global__ void spread(const int* rod, int* next, int count, int flame, int ice) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int left = i == 0 ? flame : rod[i - 1];
    int right = i == count - 1 ? ice : rod[i + 1];
    next[i] = (left + 2 * rod[i] + right) / 4;
}
void warm(int* points, int count, int flame, int ice) {
    if (count == 0) return;
    int* d_both;
    cudaMalloc(&d_both, 2 * count * sizeof(int));
    cudaMemcpy(d_both, points, count * sizeof(int), cudaMemcpyHostToDevice);
    spread<<<(count + 63) / 64, 64>>>(d_both, d_both + count, count, flame, ice);
    for (int i = 0; i < count; ++i) cudaMemcpy(&points[i], &d_both[count + i], sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_both);
}
