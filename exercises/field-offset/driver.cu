// Runs collect() on a booth that is already on the device. This file is given.
#include <driver_io.h>

Booth* open_booth() {
    const Booth booth{static_cast<char>(driver::next()), 0, driver::next(), nullptr};
    Booth* d_booth;
    cudaMalloc(&d_booth, sizeof booth);
    cudaMemcpy(d_booth, &booth, sizeof booth, cudaMemcpyHostToDevice);
    return d_booth;
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Booth* d_booth = open_booth();
    const int rate = driver::next();
    const int vehicles = driver::next();
    int* queue = new int[vehicles];
    for (int i = 0; i < vehicles; ++i) queue[i] = driver::next();

    collect(d_booth, rate, queue, vehicles);

    for (int i = 0; i < vehicles; ++i) driver::result(queue[i]);
    char lane = 0;
    cudaMemcpy(&lane, &d_booth->lane, sizeof lane, cudaMemcpyDeviceToHost);
    driver::result(lane);
    cudaFree(d_booth);
    delete[] queue;
}
