#include <cstdio>

struct Seat {
    int row;
    int place;
};

__global__ void assign(Seat* seats) {
    int guest = threadIdx.x;
    seats[guest] = Seat{1 + guest / 2, 1 + guest % 2};
}

template <class T>
T* device_array(size_t count) {
    T* array;
    cudaMalloc(&array, count * sizeof(T));
    return array;
}

int main() {
    const int guests = 4;
    Seat* d_seats = device_array<Seat>(guests);

    assign<<<1, guests>>>(d_seats);
    cudaError_t ran = cudaDeviceSynchronize();
    printf("kernel: %s\n", cudaGetErrorName(ran));

    Seat seats[guests] = {};
    cudaMemcpy(seats, d_seats, sizeof(seats),
               cudaMemcpyDeviceToHost);
    printf("first guest: row %d\n", seats[0].row);
    cudaFree(d_seats);
}
