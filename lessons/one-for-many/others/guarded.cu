#include <cstdio>

struct Seat {
    int row;
    int place;
};

__global__ void assign(Seat* seats, int guests) {
    int guest = blockIdx.x * blockDim.x + threadIdx.x;
    if (guest >= guests) return;
    seats[guest] = Seat{1 + guest / 2, 1 + guest % 2};
}

int main() {
    const int guests = 4;
    Seat* d_seats;
    cudaMalloc(&d_seats, guests * sizeof(Seat));

    assign<<<(guests + 31) / 32, 32>>>(d_seats, guests);
    cudaError_t ran = cudaDeviceSynchronize();
    printf("kernel: %s\n", cudaGetErrorName(ran));

    Seat seats[guests] = {};
    cudaMemcpy(seats, d_seats, sizeof(seats),
               cudaMemcpyDeviceToHost);
    printf("first guest: row %d\n", seats[0].row);
    cudaFree(d_seats);
}
