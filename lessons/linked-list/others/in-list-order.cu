#include <cstdio>

struct Stop {
    int   minutes;  // spent here
    Stop* next;
};

__global__ void time_round(const int* minutes, int count) {
    int total = 0;
    for (int i = 0; i < count; ++i) total += minutes[i];
    printf("%d minutes\n", total);
}

int main() {
    Stop stops[3] = {{4}, {9}, {6}};
    stops[0].next = &stops[2];
    stops[2].next = &stops[1];
    stops[1].next = nullptr;

    int minutes[3], count = 0, *d_minutes;
    for (const Stop* s = stops; s; s = s->next)
        minutes[count++] = s->minutes;
    cudaMalloc(&d_minutes, sizeof minutes);
    cudaMemcpy(d_minutes, minutes, sizeof minutes,
               cudaMemcpyHostToDevice);

    time_round<<<1, 1>>>(d_minutes, count);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_minutes);
}
