#include <cstdio>

struct Bodies {
    float* x;
    float* mass;  // and so on
};

// One warp moves 32 bodies sideways.
__global__ void shift(Bodies bodies, float by) {
    int i = threadIdx.x;
    float x = bodies.x[i];
    bodies.x[i] = x + by;
}

int main() {
    size_t bytes = 32 * sizeof(float);
    Bodies bodies;
    cudaMalloc(&bodies.x, bytes);
    cudaMalloc(&bodies.mass, bytes);
    cudaMemset(bodies.x, 0, bytes);

    shift<<<1, 32>>>(bodies, 1.5f);

    float last;
    cudaMemcpy(&last, &bodies.x[31], sizeof last,
               cudaMemcpyDeviceToHost);
    printf("the last is at %.1f\n", last);
    cudaFree(bodies.mass);
    cudaFree(bodies.x);
}
