// Runs estimate() on one house. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int total = driver::next();
    Room* house = new Room[total];
    Areas* areas = new Areas[total]();
    for (int i = 0; i < total; ++i) house[i] = Room{driver::next(), driver::next(), driver::next()};

    estimate(house, areas, total);

    for (int i = 0; i < total; ++i) { driver::result(areas[i].floor); driver::result(areas[i].walls); }
    delete[] house;
    delete[] areas;
}
