// fails: Most of what is fetched is used

struct Star {
    float x, y;    // the results go here
    float vx, vy;
    float brightness, colour, mass, age;
    int   number;
    int   constellation;
};

struct Motion { float x, y, z, w; };

__global__ void step(Motion* stars, int count, float years) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    stars[i].x += stars[i].z * years;
    stars[i].y += stars[i].w * years;
}

void drift(Star* stars, int count, int steps, float years) {
    if (count == 0) return;
    size_t bytes = count * sizeof(Motion);
    Motion* packed = new Motion[count];
    for (int i = 0; i < count; ++i) packed[i] = {stars[i].x, stars[i].y, stars[i].vx, stars[i].vy};
    Motion* d_packed;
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
