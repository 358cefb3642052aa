#include <cstdio>

struct Physics {
    float gravity = 10.0f;
    float dt;
    int steps;
};
__constant__ Physics physics;

__global__ void fall(float* speed) {
    *speed = physics.gravity * physics.dt * physics.steps;
}

int main() {
    Physics p{10.0f, 0.5f, 6};
    cudaMemcpyToSymbol(physics, &p, sizeof p);
    float speed, *d_speed;
    cudaMalloc(&d_speed, sizeof speed);
    fall<<<1, 1>>>(d_speed);
    cudaMemcpy(&speed, d_speed, sizeof speed, cudaMemcpyDeviceToHost);
    printf("speed %g\n", speed);
    cudaFree(d_speed);
    return 0;
}
