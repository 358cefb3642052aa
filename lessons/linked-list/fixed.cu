#include <cstdio>

struct Stop {
    int minutes;  // spent here
    int next;     // an index, or -1 at the end
};

__global__ void time_round(const Stop* stops) {
    int total = 0;
    for (int s = 0; s != -1; s = stops[s].next)
        total += stops[s].minutes;
    printf("%d minutes\n", total);
}

int main() {
    Stop stops[3] = {{4}, {9}, {6}};
    stops[0].next = 2;
    stops[2].next = 1;
    stops[1].next = -1;

    Stop* d_stops;
    cudaMalloc(&d_stops, sizeof stops);
    cudaMemcpy(d_stops, stops, sizeof stops,
               cudaMemcpyHostToDevice);

    time_round<<<1, 1>>>(d_stops);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_stops);
}
