// Runs delivered() on two convoys. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int length = driver::next();
    int* convoy = new int[length];
    for (int round = 0; round < 2; ++round) {
        int empty = driver::next();
        for (int i = 0; i < length; ++i) convoy[i] = driver::next();
        driver::result(delivered(convoy, length, empty));
    }
    delete[] convoy;
}
