// Runs clean() on one recording. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Recording take{};
    take.length = driver::next();
    take.gain = driver::next();
    take.samples = new int[take.length];
    take.noise = new int[take.length];
    for (int i = 0; i < take.length; ++i) { take.samples[i] = driver::next(); take.noise[i] = driver::next(); }

    clean(take);

    for (int i = 0; i < take.length; ++i) driver::result(take.samples[i]);
    delete[] take.samples;
    delete[] take.noise;
}
