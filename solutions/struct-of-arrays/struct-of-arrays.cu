// Stars drift across the sky, a step at a time. The results are right,
// but most of what the kernel fetches is never used. Keep the Star, which
// is the caller's, and the signature of drift().

struct Star {
    float x, y;    // the results go here
    float vx, vy;
    float brightness, colour, mass, age;
    int   number;
    int   constellation;
};

struct Sky {
    float *x, *y, *vx, *vy;
};

__global__ void step(Sky sky, int count, float years) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    sky.x[i] += sky.vx[i] * years;
    sky.y[i] += sky.vy[i] * years;
}

Sky arrays_in(float* block, int count) {
    return {block, block + count, block + 2 * count, block + 3 * count};
}

void drift(Star* stars, int count, int steps, float years) {
    if (count == 0) return;
    size_t bytes = 4 * count * sizeof(float);
    float* block = new float[4 * count];
    Sky sky = arrays_in(block, count);
    for (int i = 0; i < count; ++i) {
        sky.x[i] = stars[i].x;
        sky.y[i] = stars[i].y;
        sky.vx[i] = stars[i].vx;
        sky.vy[i] = stars[i].vy;
    }
    float* d_block;
    cudaMalloc(&d_block, bytes);
    cudaMemcpy(d_block, block, bytes, cudaMemcpyHostToDevice);

    Sky d_sky = arrays_in(d_block, count);
    for (int s = 0; s < steps; ++s)
        step<<<(count + 63) / 64, 64>>>(d_sky, count, years);

    cudaMemcpy(block, d_block, bytes, cudaMemcpyDeviceToHost);
    for (int i = 0; i < count; ++i) {
        stars[i].x = sky.x[i];
        stars[i].y = sky.y[i];
    }
    cudaFree(d_block);
    delete[] block;
}
