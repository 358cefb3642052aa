// Runs sum_up() on one station's days. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int length = driver::next();
    Day* year = new Day[length];
    for (int i = 0; i < length; ++i) { year[i].rain = driver::next_float(); year[i].gust = driver::next(); }

    Summary found{};
    sum_up(year, length, found);

    driver::result(found.rain);
    driver::result(found.wet_days);
    driver::result(found.strongest);
    delete[] year;
}
