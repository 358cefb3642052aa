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
    int* seats[2];
    seats[0] = new int[3]{17, 17, 0};
    seats[1] = new int[3]{0, 42, 0};

    int** d_seats;
    cudaMalloc(&d_seats, 2 * sizeof(int*));
    cudaMemcpy(d_seats, seats, 2 * sizeof(int*),
               cudaMemcpyHostToDevice);

    count_free<<<1, 1>>>(d_seats);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaFree(d_seats);
    for (int* row : seats) delete[] row;
}
