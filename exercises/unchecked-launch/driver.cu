// Runs survey() on one map, with smaller blocks if the first are refused. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int columns = driver::next();
    int rows = driver::next();
    int east = driver::next();
    int north = driver::next();
    int side = driver::next();
    int* chart = new int[columns * rows]();

    cudaError_t outcome = survey(chart, columns, rows, east, north, side);
    if (outcome != cudaSuccess && side > 32) survey(chart, columns, rows, east, north, 8);
    if (outcome != cudaSuccess && side <= 32) return 1;

    for (int i = 0; i < columns * rows; ++i) driver::result(chart[i]);
    delete[] chart;
}
