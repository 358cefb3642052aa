#include <cstdio>

struct Settings {
    int   count;
    float gain;
    float offset;
};

struct Sensor {
    Settings set;
    float*   readings;
};

__global__ void calibrate(Sensor s) {
    int i = threadIdx.x;
    if (i < s.set.count)
        s.readings[i] =
            s.readings[i] * s.set.gain + s.set.offset;
}

int main() {
    float readings[3] = {10, 12, 15};
    Sensor sensor{{3, 2, -5}, readings};

    Sensor staged{};
    staged.set = sensor.set;
    cudaMalloc(&staged.readings, sizeof readings);
    cudaMemcpy(staged.readings, sensor.readings,
               sizeof readings, cudaMemcpyHostToDevice);

    calibrate<<<1, 3>>>(staged);

    cudaMemcpy(sensor.readings, staged.readings,
               sizeof readings, cudaMemcpyDeviceToHost);
    printf("first reading %.0f\n", readings[0]);
    cudaFree(staged.readings);
}
