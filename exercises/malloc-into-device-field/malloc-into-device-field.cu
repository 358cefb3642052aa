// A Reservoir lives on the device, and the host has no copy of it.
// There may be several at once. Keep the struct as it is, and the
// three functions' parameters: they are called in this order.

struct Reservoir {
    int  volume;    // today's
    int  inflow;    // each day's
    int* forecast;  // null until reserve()
};

__global__ void project(Reservoir* r, int days) {
    int day = blockIdx.x * blockDim.x + threadIdx.x;
    if (day < days) r->forecast[day] = r->volume + (day + 1) * r->inflow;
}

// Gives the reservoir room for a forecast of `days` numbers.
void reserve(Reservoir* d_reservoir, int days) {
    cudaMalloc(&d_reservoir->forecast, days * sizeof(int));
}

// Makes the forecast, and copies it to `volumes` on the host.
void predict(Reservoir* d_reservoir, int days, int* volumes) {
    if (days == 0) return;
    project<<<(days + 63) / 64, 64>>>(d_reservoir, days);
    cudaMemcpy(volumes, d_reservoir->forecast, days * sizeof(int),
               cudaMemcpyDeviceToHost);
}

// Frees the forecast. The Reservoir itself is the caller's.
void release(Reservoir* d_reservoir) {
    cudaFree(d_reservoir->forecast);
}
