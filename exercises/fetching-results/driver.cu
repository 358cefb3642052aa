// Runs forecast() on one farm. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Cisterns farm{};
    farm.count = driver::next();
    farm.share = driver::next_float();
    farm.reserve = driver::next_float();
    farm.litres = new float[farm.count];
    farm.left = new float[farm.count]();
    farm.is_low = new int[farm.count]();
    for (int i = 0; i < farm.count; ++i) farm.litres[i] = driver::next_float();

    forecast(farm);

    for (int i = 0; i < farm.count; ++i) driver::result(farm.left[i]);
    for (int i = 0; i < farm.count; ++i) driver::result(farm.is_low[i]);
    delete[] farm.litres;
    delete[] farm.left;
    delete[] farm.is_low;
}
