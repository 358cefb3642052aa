// Runs cost_sites() on one town. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int length = driver::next();
    Shop* town = new Shop[length];
    float* prices = new float[length]();
    for (int i = 0; i < length; ++i) {
        town[i].x = driver::next_float();
        town[i].y = driver::next_float();
        town[i].load = driver::next_float();
    }

    cost_sites(town, length, prices);

    for (int i = 0; i < length; ++i) driver::result(prices[i]);
    delete[] town;
    delete[] prices;
}
