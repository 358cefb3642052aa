#include <cstdio>

struct Seat {
    int row;
    int place;
};

__global__ void assign(Seat* seats) {
    int guest = threadIdx.x;
    seats[guest] = Seat{1 + guest / 2, 1 + guest % 2};
}

int main() {
    const int guests = 4;
    size_t bytes = guests * sizeof(Seat);
    Seat* d_seats;
    cudaMalloc(&d_seats, bytes);

    assign<<<1, guests>>>(d_seats);
    cudaError_t ran = cudaDeviceSynchronize();
    printf("kernel: %s\n", cudaGetErrorName(ran));

    Seat seats[guests] = {};
    cudaMemcpy(seats, d_seats, bytes,
               cudaMemcpyDeviceToHost);
    printf("first guest: row %d\n", seats[0].row);
    cudaFree(d_seats);
}
