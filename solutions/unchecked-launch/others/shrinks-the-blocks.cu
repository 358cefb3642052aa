// fails: A refused launch is reported
__global__ void measure(int* map, int width, int height,
                        int mast_x, int mast_y) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int dx = x - mast_x, dy = y - mast_y;
    map[y * width + x] = dx * dx + dy * dy;
}

// Keep this function's name, parameters and return type. The caller
// chooses blocks of `side` by `side` threads, and tries a smaller
// side if it gets an error.
cudaError_t survey(int* map, int width, int height,
                   int mast_x, int mast_y, int side) {
    if (width == 0 || height == 0) return cudaSuccess;
    size_t bytes = width * height * sizeof(int);

    int* d_map;
    cudaMalloc(&d_map, bytes);

    if (side > 32) side = 32;
    dim3 block(side, side);
    dim3 grid((width + side - 1) / side, (height + side - 1) / side);
    measure<<<grid, block>>>(d_map, width, height, mast_x, mast_y);
    cudaError_t status = cudaDeviceSynchronize();

    if (status == cudaSuccess)
        cudaMemcpy(map, d_map, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_map);
    return status;
}
