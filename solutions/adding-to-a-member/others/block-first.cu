// passes

struct Day {
    float rain;  // in millimetres
    int   gust;  // in kilometres an hour
};

struct Summary {
    float rain;       // in all
    int   wet_days;   // with any rain
    int   strongest;  // gust
};

__global__ void add_day(const Day* days, int count, Summary* s) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ Summary part;
    if (threadIdx.x == 0) part = {0, 0, 0};
    __syncthreads();
    if (i < count) {
        atomicAdd(&part.rain, days[i].rain);
        atomicAdd(&part.wet_days, days[i].rain > 0);
        atomicMax(&part.strongest, days[i].gust);
    }
    __syncthreads();
    if (threadIdx.x > 0) return;
    atomicAdd(&s->rain, part.rain);
    atomicAdd(&s->wet_days, part.wet_days);
    atomicMax(&s->strongest, part.strongest);
}

void sum_up(const Day* days, int count, Summary& summary) {
    summary = {0, 0, 0};
    if (count == 0) return;

    Day* d_days;
    Summary* d_summary;
    cudaMalloc(&d_days, count * sizeof(Day));
    cudaMalloc(&d_summary, sizeof(Summary));
    cudaMemcpy(d_days, days, count * sizeof(Day), cudaMemcpyHostToDevice);
    cudaMemset(d_summary, 0, sizeof(Summary));

    add_day<<<(count + 63) / 64, 64>>>(d_days, count, d_summary);

    cudaMemcpy(&summary, d_summary, sizeof(Summary),
               cudaMemcpyDeviceToHost);
    cudaFree(d_summary);
    cudaFree(d_days);
}
