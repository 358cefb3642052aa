// fails: The results are right
struct Leg {
    int        period;   // its timetable repeats after this many slots
    const int* seconds;  // `period` of them, which may be over 64 KiB
};

__constant__ Leg legs[2];

__global__ void travel(int* trips, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int total = 0;
    for (int k = 0; k < 2; ++k)
        total += legs[k].seconds[trips[i] % legs[k].period];
    trips[i] = total;
}

void time_journeys(const Leg route[2], int* trips, int count) {
    if (count == 0) return;
    int* d_seconds[2];
    Leg staged[2];
    for (int k = 0; k < 2; ++k) {
        size_t size = route[k].period * sizeof(int);
        cudaMalloc(&d_seconds[k], size);
        cudaMemcpy(d_seconds[k], route[k].seconds, size,
                   cudaMemcpyHostToDevice);
        staged[k] = {route[k].period, d_seconds[k]};
    }
    cudaMemcpyToSymbol(legs, route, 2 * sizeof(Leg));

    size_t bytes = count * sizeof(int);
    int* d_trips;
    cudaMalloc(&d_trips, bytes);
    cudaMemcpy(d_trips, trips, bytes, cudaMemcpyHostToDevice);
    travel<<<(count + 63) / 64, 64>>>(d_trips, count);
    cudaMemcpy(trips, d_trips, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_trips);
    for (int k = 0; k < 2; ++k) cudaFree(d_seconds[k]);
}
