// Runs price() on one sack of parcels. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int total = driver::next();
    Rates tariff{};
    tariff.handling = driver::next();
    tariff.per_gram = driver::next();
    int* sack = new int[total];
    for (int i = 0; i < total; ++i) sack[i] = driver::next();

    price(tariff, sack, total);

    for (int i = 0; i < total; ++i) driver::result(sack[i]);
    delete[] sack;
}
