// Runs calibrate() on one batch of readings. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int total = driver::next();
    Calibration measured[4];
    for (int i = 0; i < 4; ++i) measured[i] = Calibration{driver::next(), driver::next()};
    int* batch = new int[total];
    for (int i = 0; i < total; ++i) batch[i] = driver::next();

    calibrate(measured, batch, total);

    for (int i = 0; i < total; ++i) driver::result(batch[i]);
    delete[] batch;
}
