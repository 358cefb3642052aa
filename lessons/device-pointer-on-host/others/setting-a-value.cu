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

    float* last = d_metres + 2;
    float wet = 135;
    cudaMemcpy(last, &wet, sizeof(float),
               cudaMemcpyHostToDevice);
    float longest;
    cudaMemcpy(&longest, last, sizeof(float),
               cudaMemcpyDeviceToHost);
    printf("%.0f metres to stop\n", longest);

    cudaFree(d_metres);
}
