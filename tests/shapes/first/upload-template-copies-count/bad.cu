#include <cstdio>
#include <vector>
#include "transfer.h"

struct Body { float mass, speed, height; };

__global__ void energy(const Body* b, float* e) {
    const Body& me = b[threadIdx.x];
    e[threadIdx.x] = 0.5f * me.mass * me.speed * me.speed + 10 * me.mass * me.height;
}

int main() {
    std::vector<Body> bodies;
    for (int i = 0; i < 10; ++i) bodies.push_back({2.0f, float(i), 1.0f});
    Body* d_bodies = to_device(bodies);
    float* d_energy;
    cudaMalloc(&d_energy, bodies.size() * sizeof(float));
    energy<<<1, 10>>>(d_bodies, d_energy);
    for (float e : to_host(d_energy, bodies.size())) printf("%g\n", e);
    cudaFree(d_bodies);
    cudaFree(d_energy);
    return 0;
}
