// A weather station sums up its days. Each thread takes one.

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
    if (i >= count) return;
    Day day = days[i];
    s->rain += day.rain;
    if (day.rain > 0) ++s->wet_days;
    if (day.gust > s->strongest) s->strongest = day.gust;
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
