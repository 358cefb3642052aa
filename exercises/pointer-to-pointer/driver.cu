// Runs daily_totals() on one table of rainfall. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int gauges = driver::next();
    const int days = driver::next();
    int** readings = new int*[gauges];
    for (int g = 0; g < gauges; ++g) {
        readings[g] = new int[days];
        for (int d = 0; d < days; ++d) readings[g][d] = driver::next();
    }
    int* sums = new int[days]();

    daily_totals(readings, gauges, days, sums);

    for (int d = 0; d < days; ++d) driver::result(sums[d]);
    for (int g = 0; g < gauges; ++g) delete[] readings[g];
    delete[] readings;
    delete[] sums;
}
