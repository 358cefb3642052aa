// fails: The results are right
struct Calibration {
    int scale, offset;

    __host__ __device__ Calibration() : scale(1), offset(0) {}
    __host__ __device__ Calibration(int s, int o) { scale = s; offset = o; }
};

__constant__ Calibration table[4];

__global__ void correct(int* readings, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        readings[i] = readings[i] * table[i % 4].scale + table[i % 4].offset;
}

void calibrate(const Calibration* sensors, int* readings, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);
    cudaMemcpyToSymbol(table, sensors, sizeof table);

    int* d_readings;
    cudaMalloc(&d_readings, bytes);
    cudaMemcpy(d_readings, readings, bytes, cudaMemcpyHostToDevice);
    correct<<<(count + 63) / 64, 64>>>(d_readings, count);
    cudaMemcpy(readings, d_readings, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_readings);
}
