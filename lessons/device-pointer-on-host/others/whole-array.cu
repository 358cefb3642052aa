#include <cstdio>

// Braking distances at 10, 20 and 30 metres a second.
__global__ void brake(float* metres) {
    float speed = 10 * (threadIdx.x + 1);
    metres[threadIdx.x] = speed * speed / 10;
}

int main() {
    float* d_metres;
    cudaMalloc(&d_metres, 3 * sizeof(float));

    brake<<<1, 3>>>(d_metres);
    cudaDeviceSynchronize();

    float metres[3];
    cudaMemcpy(metres, d_metres, sizeof metres,
               cudaMemcpyDeviceToHost);
    float longest = metres[2];
    printf("%.0f metres to stop\n", longest);

    cudaFree(d_metres);
}
