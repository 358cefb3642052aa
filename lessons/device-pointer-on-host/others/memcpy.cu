#include <cstdio>
#include <cstring>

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

    float* last = d_metres + 2;
    float longest;
    memcpy(&longest, last, sizeof(float));
    printf("%.0f metres to stop\n", longest);

    cudaFree(d_metres);
}
