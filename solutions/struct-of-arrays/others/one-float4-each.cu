// passes

struct Star {
    float x, y;    // the results go here
    float vx, vy;
    float brightness, colour, mass, age;
    int   number;
    int   constellation;
};

__global__ void step(float4* stars, int count, float years) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float4 s = stars[i];
    stars[i] = {s.x + s.z * years, s.y + s.w * years, s.z, s.w};
}

void drift(Star* stars, int count, int steps, float years) {
    if (count == 0) return;
    size_t bytes = count * sizeof(float4);
    float4* packed = new float4[count];
    for (int i = 0; i < count; ++i) packed[i] = {stars[i].x, stars[i].y, stars[i].vx, stars[i].vy};
    float4* d_packed;
    cudaMalloc(&d_packed, bytes);
    cudaMemcpy(d_packed, packed, bytes, cudaMemcpyHostToDevice);
    for (int s = 0; s < steps; ++s) step<<<(count + 63) / 64, 64>>>(d_packed, count, years);
    cudaMemcpy(packed, d_packed, bytes, cudaMemcpyDeviceToHost);
    for (int i = 0; i < count; ++i) {
        stars[i].x = packed[i].x;
        stars[i].y = packed[i].y;
    }
    cudaFree(d_packed);
    delete[] packed;
}
