#include <cstdio>
#include <vector>

struct Hike {
    int pace;  // minutes a mile
    std::vector<std::vector<int>> weeks;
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
    Hike hike{20, {{9, 12}, {7}}};
    std::vector<int> miles;
    for (const std::vector<int>& week : hike.weeks)
        miles.insert(miles.end(), week.begin(), week.end());

    size_t bytes = miles.size() * sizeof(int);
    HikeView view{hike.pace};
    cudaMalloc(&view.miles, bytes);
    cudaMemcpy(view.miles, miles.data(), bytes,
               cudaMemcpyHostToDevice);

    plan<<<1, 1>>>(view);
    cudaDeviceSynchronize();
    cudaFree(view.miles);
}
