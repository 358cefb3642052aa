#include <cstdio>
#include <vector>

template <class T>
void copy_items(T* dst, const T* src, size_t n) {
    cudaMemcpy(dst, src, n * sizeof(T), cudaMemcpyHostToDevice);
}

struct Walker { int position, stride; };

__global__ void advance(Walker* w) { w[threadIdx.x].position += w[threadIdx.x].stride; }

int main() {
    std::vector<Walker> start{{0, 2}, {10, -3}, {5, 5}};
    std::vector<Walker> snapshot(start.size());
    Walker* d_walkers;
    cudaMalloc(&d_walkers, start.size() * sizeof(Walker));
    copy_items(d_walkers, start.data(), start.size());
    advance<<<1, 3>>>(d_walkers);
    copy_items(snapshot.data(), d_walkers, snapshot.size());
    for (const Walker& w : snapshot) printf("%d\n", w.position);
    cudaFree(d_walkers);
    return 0;
}
