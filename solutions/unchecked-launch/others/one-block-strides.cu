// passes
__global__ void measure(int* map, int width, int height, int mast_x, int mast_y) {
    for (int y = threadIdx.y; y < height; y += blockDim.y)
        for (int x = threadIdx.x; x < width; x += blockDim.x)
            map[y * width + x] = (x - mast_x) * (x - mast_x) + (y - mast_y) * (y - mast_y);
}
cudaError_t survey(int* map, int width, int height, int mast_x, int mast_y, int side) {
    size_t bytes = width * height * sizeof(int);
    int* d_map;
    cudaMalloc(&d_map, bytes);
    measure<<<1, dim3(side, side)>>>(d_map, width, height, mast_x, mast_y);
    cudaMemcpy(map, d_map, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_map);
    return cudaGetLastError();
}
