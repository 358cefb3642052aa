// Runs drift() on one catalogue. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int length = driver::next();
    int rounds = driver::next();
    float span = driver::next_float();
    Star* catalogue = new Star[length]();
    for (int i = 0; i < length; ++i) {
        catalogue[i].x = driver::next_float();
        catalogue[i].y = driver::next_float();
        catalogue[i].vx = driver::next_float();
        catalogue[i].vy = driver::next_float();
    }

    drift(catalogue, length, rounds, span);

    for (int i = 0; i < length; ++i) { driver::result(catalogue[i].x); driver::result(catalogue[i].y); }
    delete[] catalogue;
}
