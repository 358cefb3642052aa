// passes
struct Reservoir {
    int  volume;    // today's
    int  inflow;    // each day's
    int* forecast;  // null until reserve()
};

__global__ void project(Reservoir* r, int days) {
    int day = blockIdx.x * blockDim.x + threadIdx.x;
    if (day < days) r->forecast[day] = r->volume + (day + 1) * r->inflow;
}

Reservoir fetch(const Reservoir* d_reservoir) {
    Reservoir copy;
    cudaMemcpy(&copy, d_reservoir, sizeof copy, cudaMemcpyDeviceToHost);
    return copy;
}

// Gives the reservoir room for a forecast of `days` numbers.
void reserve(Reservoir* d_reservoir, int days) {
    Reservoir staged = fetch(d_reservoir);
    cudaMalloc(&staged.forecast, days * sizeof(int));
    cudaMemcpy(d_reservoir, &staged, sizeof staged, cudaMemcpyHostToDevice);
}

// Makes the forecast, and copies it to `volumes` on the host.
void predict(Reservoir* d_reservoir, int days, int* volumes) {
    if (days == 0) return;
    project<<<(days + 63) / 64, 64>>>(d_reservoir, days);
    cudaMemcpy(volumes, fetch(d_reservoir).forecast, days * sizeof(int),
               cudaMemcpyDeviceToHost);
}

// Frees the forecast. The Reservoir itself is the caller's.
void release(Reservoir* d_reservoir) {
    cudaFree(fetch(d_reservoir).forecast);
}
