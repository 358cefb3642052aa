// fails: The results are right

struct Kiln {
    int    shelves;
    float  heat;      // degrees gained
    float  loss;      // degrees lost through the walls
    float  target;
    float  margin;    // allowed on either side of it
    float* degrees;   // `shelves` of them; the results go here
    int    too_cold;  // result
    int    too_hot;   // result
};

__global__ void heat_up(Kiln* k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= k->shelves) return;
    float now = k->degrees[i] + k->heat - k->loss;
    k->degrees[i] = now;
    if (now < k->target - k->margin) atomicAdd(&k->too_cold, 1);
    if (now > k->target + k->margin) atomicAdd(&k->too_hot, 1);
}

void fire(Kiln& kiln) {
    if (kiln.shelves == 0) return;
    size_t bytes = kiln.shelves * sizeof(float);

    Kiln staged = kiln;
    cudaMalloc(&staged.degrees, bytes);
    cudaMemcpy(staged.degrees, kiln.degrees, bytes,
               cudaMemcpyHostToDevice);
    Kiln* d_kiln;
    cudaMalloc(&d_kiln, sizeof(Kiln));
    cudaMemcpy(d_kiln, &staged, sizeof(Kiln), cudaMemcpyHostToDevice);

    heat_up<<<(kiln.shelves + 63) / 64, 64>>>(d_kiln);

    cudaMemcpy(&staged, d_kiln, sizeof(Kiln), cudaMemcpyDeviceToHost);
    kiln.too_cold = staged.too_cold;
    cudaMemcpy(kiln.degrees, staged.degrees, bytes,
               cudaMemcpyDeviceToHost);

    cudaFree(staged.degrees);
    cudaFree(d_kiln);
}
