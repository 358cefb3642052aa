#include <cstdio>

struct Stop {
    int   minutes;  // spent here
    Stop* next;
};

__global__ void time_round(const Stop* stops) {
    int total = 0;
    for (const Stop* s = stops; s; s = s->next)
        total += s->minutes;
    printf("%d minutes\n", total);
}

int main() {
    Stop* stops;
    cudaMallocManaged(&stops, 3 * sizeof(Stop));
    stops[0] = {4, &stops[2]};
    stops[2] = {6, &stops[1]};
    stops[1] = {9, nullptr};

    time_round<<<1, 1>>>(stops);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(stops);
}
