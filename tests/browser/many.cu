// many.cu allocations|launches|calls|race COUNT
#include <cstdlib>
#include <string>

struct Node {
    Node* next;
    float* values;
};

__global__ void bump(float* values) { values[threadIdx.x] += 1; }

__global__ void reverse(float* values) {
    __shared__ float tile[256];
    int own = threadIdx.x;
    tile[own] = own + blockIdx.x;
    float other = tile[255 - own];
    __syncthreads();
    values[blockIdx.x * 256 + own] = other;
}

void descend(int depth) {
    float* values;
    cudaMalloc(&values, 16);
    if (depth > 1) descend(depth - 1);
    cudaFree(values);
}

int main(int, char** argv) {
    const std::string what = argv[1];
    const int count = std::atoi(argv[2]);
    float* values;
    cudaMalloc(&values, 512 * sizeof(float));
    cudaMemset(values, 0, 512 * sizeof(float));
    Node* first = nullptr;
    for (int index = 0; what == "allocations" && index < count; ++index) {
        first = new Node{first};
        cudaMalloc(&first->values, 4 * sizeof(float));
    }
    for (int index = 0; what == "launches" && index < count; ++index) bump<<<1, 4>>>(values);
    if (what == "calls") descend(count);
    if (what == "race") reverse<<<2, 256>>>(values);
    cudaDeviceSynchronize();
    while (first) {
        Node* next = first->next;
        cudaFree(first->values);
        delete first;
        first = next;
    }
    cudaFree(values);
}
