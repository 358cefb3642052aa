// Runs warm() on one rod. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int length = driver::next();
    int hot = driver::next();
    int cold = driver::next();
    int* poker = new int[length];
    for (int i = 0; i < length; ++i) poker[i] = driver::next();

    warm(poker, length, hot, cold);

    for (int i = 0; i < length; ++i) driver::result(poker[i]);
    delete[] poker;
}
