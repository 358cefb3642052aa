// Runs settle() on one branch's accounts. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int total = driver::next();
    Terms offer{};
    offer.percent = driver::next();
    offer.fee = driver::next();
    int* accounts = new int[total];
    for (int i = 0; i < total; ++i) accounts[i] = driver::next();

    settle(offer, accounts, total);

    for (int i = 0; i < total; ++i) driver::result(accounts[i]);
    delete[] accounts;
}
