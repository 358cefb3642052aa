#include <cstdio>

struct Bodies {
    float4 place[32];   // x, y, z and mass
    float4 motion[32];  // vx, vy, vz and charge
};

// One warp moves 32 bodies along a diagonal.
__global__ void shift(Bodies* bodies, float by) {
    int i = threadIdx.x;
    float4 p = bodies->place[i];
    bodies->place[i] = {p.x + by, p.y + by, p.z + by, p.w};
}

int main() {
    Bodies* d_bodies;
    cudaMalloc(&d_bodies, sizeof(Bodies));
    cudaMemset(d_bodies, 0, sizeof(Bodies));

    shift<<<1, 32>>>(d_bodies, 1.5f);

    float last;
    cudaMemcpy(&last, &d_bodies->place[31].x, sizeof last,
               cudaMemcpyDeviceToHost);
    printf("the last is at %.1f\n", last);
    cudaFree(d_bodies);
}
