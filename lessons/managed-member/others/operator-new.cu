#include <cstdio>

struct Tune {
    int  length;
    int* notes;  // 60 is middle C

    void* operator new(size_t bytes) {
        void* place;
        cudaMallocManaged(&place, bytes);
        return place;
    }
    void operator delete(void* place) { cudaFree(place); }
};

__global__ void transpose(Tune* tune, int semitones) {
    if (threadIdx.x < tune->length)
        tune->notes[threadIdx.x] += semitones;
}

int main() {
    Tune* tune = new Tune;
    tune->length = 3;
    cudaMallocManaged(&tune->notes, 3 * sizeof(int));
    for (int i = 0; i < 3; ++i) tune->notes[i] = 60 + 2 * i;

    transpose<<<1, 3>>>(tune, 7);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(status));
    if (status != cudaSuccess) return 1;

    printf("first note %d\n", tune->notes[0]);
    cudaFree(tune->notes);
    delete tune;
}
