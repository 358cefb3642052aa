#include <cstdio>

struct Tune {
    int  length;
    int* notes;  // 60 is middle C
};

__global__ void transpose(Tune* tune, int semitones) {
    if (threadIdx.x < tune->length)
        tune->notes[threadIdx.x] += semitones;
}

int main() {
    Tune* tune;
    cudaMallocManaged(&tune, sizeof(Tune));
    tune->length = 3;
    int notes[3] = {60, 62, 64};
    cudaMalloc(&tune->notes, sizeof notes);
    cudaMemcpy(tune->notes, notes, sizeof notes,
               cudaMemcpyHostToDevice);

    transpose<<<1, 3>>>(tune, 7);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(status));
    if (status != cudaSuccess) return 1;

    cudaMemcpy(notes, tune->notes, sizeof notes,
               cudaMemcpyDeviceToHost);
    printf("first note %d\n", notes[0]);
    cudaFree(tune->notes);
    cudaFree(tune);
}
