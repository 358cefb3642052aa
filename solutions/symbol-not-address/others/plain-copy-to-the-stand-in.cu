// fails: The run has no mistakes
struct Rates {
    int handling;  // for each parcel
    int per_gram;
};

__constant__ Rates rates;

__global__ void charge(int* parcels, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        parcels[i] = rates.handling + parcels[i] * rates.per_gram;
}

void price(const Rates& current, int* parcels, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);
    cudaMemcpy(&rates, &current, sizeof(Rates), cudaMemcpyHostToDevice);

    int* d_parcels;
    cudaMalloc(&d_parcels, bytes);
    cudaMemcpy(d_parcels, parcels, bytes, cudaMemcpyHostToDevice);
    charge<<<(count + 63) / 64, 64>>>(d_parcels, count);
    cudaMemcpy(parcels, d_parcels, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_parcels);
}
