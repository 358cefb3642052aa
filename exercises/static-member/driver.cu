// Runs price_all() at two tariffs. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int total = driver::next();
    Parcel* van = new Parcel[total]();
    for (int i = 0; i < total; ++i) van[i].weight = driver::next();

    for (int round = 0; round < 2; ++round) {
        Parcel::base = driver::next();
        Parcel::rate = driver::next();
        price_all(van, total);
        for (int i = 0; i < total; ++i) driver::result(van[i].price);
    }
    delete[] van;
}
