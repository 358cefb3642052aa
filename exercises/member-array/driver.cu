// Runs report_all() on one network. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int count = driver::next();
    int samples = driver::next();
    float limit = driver::next_float();
    float* readings = new float[count * samples];
    Report* filed = new Report[count]();
    for (int i = 0; i < count * samples; ++i) readings[i] = driver::next_float();

    report_all(readings, count, samples, limit, filed);

    for (int i = 0; i < count; ++i) {
        for (int slot = 0; slot < 4; ++slot) driver::result(filed[i].tremors[slot]);
        driver::result(filed[i].strongest);
        driver::result(filed[i].found);
    }
    delete[] readings;
    delete[] filed;
}
