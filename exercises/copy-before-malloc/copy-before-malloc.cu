// pay() turns each worker's hours into a week's wage.
// Keep Contract, and the name and parameters of pay().

struct Contract {
    int rate;      // pence an hour
    int overtime;  // extra pence for each hour after the 40th
};

__global__ void to_wages(int* sheet, int count, const Contract* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int extra = sheet[i] > 40 ? sheet[i] - 40 : 0;
    sheet[i] = sheet[i] * c->rate + extra * c->overtime;
}

void upload(int* device, const int* host, int count) {
    cudaMalloc(&device, count * sizeof(int));
    cudaMemcpy(device, host, count * sizeof(int),
               cudaMemcpyHostToDevice);
}

void pay(const int* hours, int* wages, int count, Contract terms) {
    if (count == 0) return;

    Contract* d_terms = nullptr;
    cudaMemcpy(d_terms, &terms, sizeof(Contract),
               cudaMemcpyHostToDevice);
    int* d_sheet = nullptr;
    upload(d_sheet, hours, count);

    to_wages<<<(count + 63) / 64, 64>>>(d_sheet, count, d_terms);
    cudaMemcpy(wages, d_sheet, count * sizeof(int),
               cudaMemcpyDeviceToHost);

    cudaFree(d_sheet);
    cudaFree(d_terms);
}
