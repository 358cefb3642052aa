// Every parcel is priced by the same tariff. The caller sets
// Parcel::base and Parcel::rate, and may change them between calls.

struct Tariff { int base, rate; };

struct Parcel {
    static int base;  // cents
    static int rate;  // cents a kilogram
    int weight;
    int price;

    __device__ int cost(Tariff t) const {
        return t.base + t.rate * weight;
    }
};

int Parcel::base = 500;
int Parcel::rate = 20;

__global__ void set_prices(Parcel* parcels, int count, Tariff t) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) parcels[i].price = parcels[i].cost(t);
}

void price_all(Parcel* parcels, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(Parcel);

    Parcel* d_parcels;
    cudaMalloc(&d_parcels, bytes);
    cudaMemcpy(d_parcels, parcels, bytes, cudaMemcpyHostToDevice);
    Tariff tariff{Parcel::base, Parcel::rate};
    set_prices<<<(count + 63) / 64, 64>>>(d_parcels, count, tariff);
    cudaMemcpy(parcels, d_parcels, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_parcels);
}
