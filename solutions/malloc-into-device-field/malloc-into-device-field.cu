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

int* forecast_of(Reservoir* d_reservoir) {
    int* d_forecast;
    cudaMemcpy(&d_forecast, &d_reservoir->forecast, sizeof(int*),
               cudaMemcpyDeviceToHost);
    return d_forecast;
}

// Gives the reservoir room for a forecast of `days` numbers.
void reserve(Reservoir* d_reservoir, int days) {
    int* d_forecast;
    cudaMalloc(&d_forecast, days * sizeof(int));
    cudaMemcpy(&d_reservoir->forecast, &d_forecast, sizeof(int*),
               cudaMemcpyHostToDevice);
}

// Makes the forecast, and copies it to `volumes` on the host.
void predict(Reservoir* d_reservoir, int days, int* volumes) {
    if (days == 0) return;
    project<<<(days + 63) / 64, 64>>>(d_reservoir, days);
    cudaMemcpy(volumes, forecast_of(d_reservoir), days * sizeof(int),
               cudaMemcpyDeviceToHost);
}

// Frees the forecast. The Reservoir itself is the caller's.
void release(Reservoir* d_reservoir) {
    cudaFree(forecast_of(d_reservoir));
}
