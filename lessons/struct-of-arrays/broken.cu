#include <cstdio>

struct Body {
    float x, y, z;
    float vx, vy, vz;
    float mass, charge;
};

// One warp moves 32 bodies sideways.
__global__ void shift(Body* bodies, float by) {
    int i = threadIdx.x;
    float x = bodies[i].x;
    bodies[i].x = x + by;
}

int main() {
    Body* d_bodies;
    cudaMalloc(&d_bodies, 32 * sizeof(Body));
    cudaMemset(d_bodies, 0, 32 * sizeof(Body));

    shift<<<1, 32>>>(d_bodies, 1.5f);

    float last;
    cudaMemcpy(&last, &d_bodies[31].x, sizeof last,
               cudaMemcpyDeviceToHost);
    printf("the last is at %.1f\n", last);
    cudaFree(d_bodies);
}
