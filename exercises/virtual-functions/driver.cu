// Runs fill_down() on one column. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int height = driver::next();
    char typed[2];
    int numbers[2];
    for (int k = 0; k < 2; ++k) { typed[k] = driver::next(); numbers[k] = driver::next(); }
    int* column = new int[height];
    for (int i = 0; i < height; ++i) column[i] = driver::next();

    fill_down(typed, numbers, column, height);

    for (int i = 0; i < height; ++i) driver::result(column[i]);
    delete[] column;
}
