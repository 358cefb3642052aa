// passes
struct Leg {
    int        period;   // its timetable repeats after this many slots
    const int* seconds;  // `period` of them, which may be over 64 KiB
};

struct Span { int period, first; };
__constant__ Span legs[2];

__global__ void travel(const int* seconds, int* trips, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int total = 0;
    for (int k = 0; k < 2; ++k)
        total += seconds[legs[k].first + trips[i] % legs[k].period];
    trips[i] = total;
}

void time_journeys(const Leg route[2], int* trips, int count) {
    if (count == 0) return;
    Span spans[2] = {{route[0].period, 0}, {route[1].period, route[0].period}};
    cudaMemcpyToSymbol(legs, spans, sizeof spans);
    int* both;
    cudaMalloc(&both, (route[0].period + route[1].period) * sizeof(int));
    for (int k = 0; k < 2; ++k)
        cudaMemcpy(both + spans[k].first, route[k].seconds, spans[k].period * sizeof(int), cudaMemcpyHostToDevice);

    size_t bytes = count * sizeof(int);
    int* d_trips;
    cudaMalloc(&d_trips, bytes);
    cudaMemcpy(d_trips, trips, bytes, cudaMemcpyHostToDevice);
    travel<<<(count + 63) / 64, 64>>>(both, d_trips, count);
    cudaMemcpy(trips, d_trips, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_trips);
    cudaFree(both);
}
