// passes
__global__ void apply_curve(int* image, const int* curve, int count, int exposure) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) image[i] = curve[image[i]] * exposure;
}
void develop(const int* pixels, const int* curve, int* bright, int count, int exposure) {
    int* d_all;
    cudaMalloc(&d_all, (8 + count) * sizeof(int));
    cudaMemcpy(d_all, curve, 8 * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_all + 8, pixels, count * sizeof(int), cudaMemcpyHostToDevice);
    apply_curve<<<1, 32>>>(d_all + 8, d_all, count, exposure);
    cudaMemcpy(bright, d_all + 8, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_all);
}
