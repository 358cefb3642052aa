// Runs stocktake() on one day's trade. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int lines = driver::next();
    int* shop = new int[lines];
    int* in = new int[lines];
    int* out = new int[lines];
    for (int i = 0; i < lines; ++i) { shop[i] = driver::next(); in[i] = driver::next(); out[i] = driver::next(); }

    stocktake(shop, in, out, lines);

    for (int i = 0; i < lines; ++i) driver::result(shop[i]);
    delete[] shop;
    delete[] in;
    delete[] out;
}
