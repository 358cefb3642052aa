// Runs fade() on one clip. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Clip* take;
    cudaMallocHost(&take, sizeof(Clip));
    take->length = driver::next();
    take->start = driver::next_float();
    take->step = driver::next_float();
    float* sound;
    cudaMallocHost(&sound, (take->length + 1) * sizeof(float));
    for (int i = 0; i < take->length; ++i) sound[i] = driver::next_float();
    cudaStream_t for_copies, for_kernels;
    cudaStreamCreateWithFlags(&for_copies, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&for_kernels, cudaStreamNonBlocking);

    fade(take, sound, for_copies, for_kernels);

    for (int i = 0; i < take->length; ++i) driver::result(sound[i]);
    cudaStreamDestroy(for_copies);
    cudaStreamDestroy(for_kernels);
    cudaFreeHost(sound);
    cudaFreeHost(take);
}
