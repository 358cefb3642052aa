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

__global__ void step(Star* stars, int count, float years) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    stars[i].x += stars[i].vx * years;
    stars[i].y += stars[i].vy * years;
}

void drift(Star* stars, int count, int steps, float years) {
    if (count == 0) return;
    size_t bytes = count * sizeof(Star);
    Star* d_stars;
    cudaMalloc(&d_stars, bytes);
    cudaMemcpy(d_stars, stars, bytes, cudaMemcpyHostToDevice);

    for (int s = 0; s < steps; ++s)
        step<<<(count + 63) / 64, 64>>>(d_stars, count, years);

    cudaMemcpy(stars, d_stars, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_stars);
}
