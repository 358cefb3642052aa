// A weighbridge weighs full lorries. delivered() gives the weight of
// one convoy's cargo, and is called once for each convoy.
// Keep the signature of delivered().

struct Bridge {
    int tare;   // what each lorry of this convoy weighs when empty
    int cargo;  // the total so far
};

__device__ Bridge bridge;

__global__ void weigh(const int* lorries, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(&bridge.cargo, lorries[i] - bridge.tare);
}

int delivered(const int* lorries, int count, int tare) {
    if (count == 0) return 0;
    Bridge state{tare, 0};
    cudaMemcpyToSymbol(bridge, &state, sizeof(Bridge));

    size_t bytes = count * sizeof(int);
    int* d_lorries;
    cudaMalloc(&d_lorries, bytes);
    cudaMemcpy(d_lorries, lorries, bytes, cudaMemcpyHostToDevice);
    weigh<<<(count + 63) / 64, 64>>>(d_lorries, count);
    cudaDeviceSynchronize();
    cudaFree(d_lorries);

    cudaMemcpyFromSymbol(&state, bridge, sizeof(Bridge));
    return state.cargo;
}
