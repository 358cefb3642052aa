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
    Stop stops[3] = {{4}, {9}, {6}};
    stops[0].next = &stops[2];
    stops[2].next = &stops[1];
    stops[1].next = nullptr;

    Stop* d_stops;
    cudaMalloc(&d_stops, sizeof stops);
    Stop staged[3];
    for (int i = 0; i < 3; ++i) {
        staged[i] = stops[i];
        if (Stop* next = stops[i].next)
            staged[i].next = d_stops + (next - stops);
    }
    cudaMemcpy(d_stops, staged, sizeof stops,
               cudaMemcpyHostToDevice);

    time_round<<<1, 1>>>(d_stops);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_stops);
}
