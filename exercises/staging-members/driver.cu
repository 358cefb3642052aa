// Runs fire() on one kiln. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Kiln kiln{};
    kiln.shelves = driver::next();
    kiln.heat = driver::next_float();
    kiln.loss = driver::next_float();
    kiln.target = driver::next_float();
    kiln.margin = driver::next_float();
    kiln.degrees = new float[kiln.shelves];
    for (int i = 0; i < kiln.shelves; ++i) kiln.degrees[i] = driver::next_float();

    fire(kiln);

    for (int i = 0; i < kiln.shelves; ++i) driver::result(kiln.degrees[i]);
    driver::result(kiln.too_cold);
    driver::result(kiln.too_hot);
    delete[] kiln.degrees;
}
