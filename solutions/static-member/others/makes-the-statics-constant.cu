// fails: The results are right
struct Parcel {
    static constexpr int base = 500;  // cents
    static constexpr int rate = 20;  // cents a kilogram
    int weight;
    int price;

    __device__ int cost() const { return base + rate * weight; }
};

__global__ void set_prices(Parcel* parcels, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) parcels[i].price = parcels[i].cost();
}

void price_all(Parcel* parcels, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(Parcel);

    Parcel* d_parcels;
    cudaMalloc(&d_parcels, bytes);
    cudaMemcpy(d_parcels, parcels, bytes, cudaMemcpyHostToDevice);
    set_prices<<<(count + 63) / 64, 64>>>(d_parcels, count);
    cudaMemcpy(parcels, d_parcels, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_parcels);
}
