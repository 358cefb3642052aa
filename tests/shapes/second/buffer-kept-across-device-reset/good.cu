#include <cstdio>

__global__ void simulate(int* state, int seed) { state[threadIdx.x] = seed * 31 + threadIdx.x; }

static int run_trial(int* d_state, int seed) {
    int last = 0;
    simulate<<<1, 8>>>(d_state, seed);
    cudaMemcpy(&last, d_state + 7, sizeof last, cudaMemcpyDeviceToHost);
    return last;
}

int main() {
    int* d_state;
    cudaMalloc(&d_state, 8 * sizeof(int));
    for (int seed = 1; seed <= 3; ++seed)
        printf("trial %d: %d\n", seed, run_trial(d_state, seed));
    cudaFree(d_state);
    cudaDeviceReset();
    return 0;
}
