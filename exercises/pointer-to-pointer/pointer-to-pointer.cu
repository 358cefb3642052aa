// rain[g][d] is what gauge g caught on day d. Each gauge's row is a
// separate array on the host. daily_totals() adds up each day over
// all the gauges. Keep its parameters; the kernel may change.

__global__ void add_gauges(int** rain, int gauges, int days, int* totals) {
    int d = blockIdx.x * blockDim.x + threadIdx.x;
    if (d >= days) return;
    int total = 0;
    for (int g = 0; g < gauges; ++g) total += rain[g][d];
    totals[d] = total;
}

void daily_totals(int** rain, int gauges, int days, int* totals) {
    if (days == 0) return;
    size_t row_bytes = days * sizeof(int);

    int *d_rain, *d_totals;
    cudaMalloc(&d_rain, gauges * row_bytes);
    cudaMalloc(&d_totals, row_bytes);
    for (int g = 0; g < gauges; ++g)
        cudaMemcpy(d_rain + g * days, rain[g], row_bytes,
                   cudaMemcpyHostToDevice);

    int blocks = (days + 63) / 64;
    add_gauges<<<blocks, 64>>>((int**)d_rain, gauges, days, d_totals);
    cudaMemcpy(totals, d_totals, row_bytes, cudaMemcpyDeviceToHost);

    cudaFree(d_rain);
    cudaFree(d_totals);
}
