// Runs develop() on one photograph. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int area = driver::next();
    int exposure = driver::next();
    int film[8];
    for (int i = 0; i < 8; ++i) film[i] = driver::next();
    int* negative = new int[area];
    int* print = new int[area]();
    for (int i = 0; i < area; ++i) negative[i] = driver::next();

    develop(negative, film, print, area, exposure);

    for (int i = 0; i < area; ++i) driver::result(print[i]);
    delete[] negative;
    delete[] print;
}
