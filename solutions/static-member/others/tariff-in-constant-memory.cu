// passes
__constant__ int d_base = 500;
__constant__ int d_rate = 20;

struct Parcel {
    static int base;  // cents
    static int rate;  // cents a kilogram
    int weight;
    int price;

    __device__ int cost() const { return d_base + d_rate * weight; }
};

int Parcel::base = 500;
int Parcel::rate = 20;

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
    cudaMemcpyToSymbol(d_base, &Parcel::base, sizeof(int));
    cudaMemcpyToSymbol(d_rate, &Parcel::rate, sizeof(int));
    set_prices<<<(count + 63) / 64, 64>>>(d_parcels, count);
    cudaMemcpy(parcels, d_parcels, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_parcels);
}
