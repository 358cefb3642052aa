#include <cstdio>

struct Bodies {
    float x[32], y[32], z[32];
    float vx[32], vy[32], vz[32];
    float mass[32], charge[32];
};

// One warp moves 32 bodies sideways.
__global__ void shift(Bodies* bodies, float by) {
    int i = threadIdx.x;
    float x = bodies->x[i];
    bodies->x[i] = x + by;
}

int main() {
    Bodies* d_bodies;
    cudaMalloc(&d_bodies, sizeof(Bodies));
    cudaMemset(d_bodies, 0, sizeof(Bodies));

    shift<<<1, 32>>>(d_bodies, 1.5f);

    float last;
    cudaMemcpy(&last, &d_bodies->x[31], sizeof last,
               cudaMemcpyDeviceToHost);
    printf("the last is at %.1f\n", last);
    cudaFree(d_bodies);
}
