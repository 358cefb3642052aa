// Runs heights_above() on one day's log. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int count = driver::next();
    float datum = driver::next_float();
    double* levels = new double[count];
    float* above = new float[count]();
    for (int i = 0; i < count; ++i) levels[i] = driver::next_double();

    heights_above(datum, levels, count, above);

    for (int i = 0; i < count; ++i) driver::result(above[i]);
    delete[] levels;
    delete[] above;
}
