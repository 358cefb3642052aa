#include <cstdio>

struct Hike {
    int pace;  // minutes a mile
    int miles[3];
};

__global__ void plan(Hike h) {
    int total = 0;
    for (int day = 0; day < 3; ++day)
        total += h.miles[day] * h.pace;
    printf("%d minutes\n", total);
}

int main() {
    Hike hike{20, {9, 12, 7}};

    plan<<<1, 1>>>(hike);
    cudaDeviceSynchronize();
}
