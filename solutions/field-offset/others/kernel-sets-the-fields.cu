// passes
struct Booth {
    char lane;
    int  rate;   // for each axle; changes through the day
    int  fee;    // for each vehicle
    int* queue;  // each vehicle's axles; the charges go here
};

__global__ void charge(Booth* b, int vehicles) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < vehicles) b->queue[i] = b->queue[i] * b->rate + b->fee;
}

__global__ void configure(Booth* b, int rate, int* queue) {
    b->rate = rate;
    b->queue = queue;
}

// Replaces each number in `queue`, on the host, with its charge.
void collect(Booth* d_booth, int rate, int* queue, int vehicles) {
    if (vehicles == 0) return;
    size_t bytes = vehicles * sizeof(int);
    int* d_queue;
    cudaMalloc(&d_queue, bytes);
    cudaMemcpy(d_queue, queue, bytes, cudaMemcpyHostToDevice);

    configure<<<1, 1>>>(d_booth, rate, d_queue);

    charge<<<(vehicles + 63) / 64, 64>>>(d_booth, vehicles);
    cudaMemcpy(queue, d_queue, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_queue);
}
