// Each thread goes through one seismometer's trace. It keeps the first
// few tremors above a threshold, and counts them all. Keep the Report.

constexpr int kept = 4;

struct Report {
    float tremors[kept];  // 0 where there is none
    float strongest;      // of the whole trace
    int   found;          // how many there were, kept or not
};

__global__ void scan(const float* traces, int stations, int length,
                     float threshold, Report* reports) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= stations) return;
    Report& r = reports[i];
    r.strongest = 0;
    r.found = 0;

    for (int t = 0; t < length; ++t) {
        float size = traces[i * length + t];
        r.strongest = fmaxf(r.strongest, size);
        if (size <= threshold) continue;
        if (r.found < kept) r.tremors[r.found] = size;
        ++r.found;
    }
    for (int slot = r.found; slot < kept; ++slot) r.tremors[slot] = 0;
}

void report_all(const float* traces, int stations, int length,
                float threshold, Report* reports) {
    if (stations == 0) return;
    size_t bytes = stations * length * sizeof(float);
    float* d_traces;
    Report* d_reports;
    cudaMalloc(&d_traces, bytes);
    cudaMalloc(&d_reports, stations * sizeof(Report));
    cudaMemcpy(d_traces, traces, bytes, cudaMemcpyHostToDevice);

    scan<<<(stations + 31) / 32, 32>>>(d_traces, stations, length,
                                       threshold, d_reports);

    cudaMemcpy(reports, d_reports, stations * sizeof(Report),
               cudaMemcpyDeviceToHost);
    cudaFree(d_reports);
    cudaFree(d_traces);
}
