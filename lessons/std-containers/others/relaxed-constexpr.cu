#include <cstdio>
#include <vector>

struct Hike {
    int pace;  // minutes a mile
    std::vector<int> miles;
};

__global__ void plan(const Hike* h) {
    int total = 0;
    for (int day = 0; day < 3; ++day)
        total += h->miles[day] * h->pace;
    printf("%d minutes\n", total);
}

int main() {
    Hike hike{20, {9, 12, 7}};

    Hike* d_hike;
    cudaMalloc(&d_hike, sizeof(Hike));
    cudaMemcpy(d_hike, &hike, sizeof(Hike),
               cudaMemcpyHostToDevice);

    plan<<<1, 1>>>(d_hike);
    cudaDeviceSynchronize();
    cudaFree(d_hike);
}
