// Runs measure() on one set of samples. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int length = driver::next();
    float from = driver::next_float();
    float step = driver::next_float();
    float* data = new float[length];
    for (int i = 0; i < length; ++i) data[i] = driver::next_float();

    Histogram found{{-1, -1, -1, -1, -1, -1, -1, -1}, -1, -1, -1, -1};
    measure(data, length, from, step, found);

    for (int k = 0; k < 8; ++k) driver::result(found.bins[k]);
    driver::result(found.below);
    driver::result(found.above);
    driver::result(found.sum);
    driver::result(found.squares);
    delete[] data;
}
