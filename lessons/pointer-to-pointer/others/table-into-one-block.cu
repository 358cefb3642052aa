#include <cstdio>

__global__ void count_free(int** seats) {
    int vacant = 0;
    for (int r = 0; r < 2; ++r)
        for (int s = 0; s < 3; ++s)
            if (seats[r][s] == 0) ++vacant;
    printf("%d seats free\n", vacant);
}

int main() {
    // A booking number for each seat, or 0.
    int seats[6] = {17, 17, 0, 0, 42, 0};

    int* d_seats;
    cudaMalloc(&d_seats, sizeof seats);
    cudaMemcpy(d_seats, seats, sizeof seats,
               cudaMemcpyHostToDevice);
    int* rows[2] = {d_seats, d_seats + 3};
    int** d_rows;
    cudaMalloc(&d_rows, sizeof rows);
    cudaMemcpy(d_rows, rows, sizeof rows,
               cudaMemcpyHostToDevice);

    count_free<<<1, 1>>>(d_rows);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_rows);
    cudaFree(d_seats);
}
