#include <cstdio>
#include <vector>

struct Hike {
    int pace;  // minutes a mile
    std::vector<int> miles;
};

struct HikeView {
    int  pace;
    int* miles;
};

__global__ void plan(HikeView h) {
    int total = 0;
    for (int day = 0; day < 3; ++day)
        total += h.miles[day] * h.pace;
    printf("%d minutes\n", total);
}

int main() {
    Hike hike{20, {9, 12, 7}};

    size_t bytes = hike.miles.size() * sizeof(int);
    HikeView view{hike.pace};
    cudaMalloc(&view.miles, bytes);
    cudaMemcpy(view.miles, hike.miles.data(), bytes,
               cudaMemcpyHostToDevice);

    plan<<<1, 1>>>(view);
    cudaDeviceSynchronize();
    cudaFree(view.miles);
}
