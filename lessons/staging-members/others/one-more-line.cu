#include <cstdio>

struct Sensor {
    int    count;
    float  gain;
    float  offset;
    float* readings;
};

__global__ void calibrate(Sensor s) {
    int i = threadIdx.x;
    if (i < s.count)
        s.readings[i] = s.readings[i] * s.gain + s.offset;
}

int main() {
    float readings[3] = {10, 12, 15};
    Sensor sensor{3, 2, -5, readings};

    Sensor staged{};
    staged.count = sensor.count;
    staged.gain = sensor.gain;
    staged.offset = sensor.offset;
    cudaMalloc(&staged.readings, sizeof readings);
    cudaMemcpy(staged.readings, sensor.readings,
               sizeof readings, cudaMemcpyHostToDevice);

    calibrate<<<1, 3>>>(staged);

    cudaMemcpy(sensor.readings, staged.readings,
               sizeof readings, cudaMemcpyDeviceToHost);
    printf("first reading %.0f\n", readings[0]);
    cudaFree(staged.readings);
}
