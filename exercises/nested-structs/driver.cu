// Runs bill() on one day's orders. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Day today{driver::next(), nullptr};
    today.orders = new Order[today.count];
    for (int i = 0; i < today.count; ++i) {
        today.orders[i].count = driver::next();
        today.orders[i].postage = driver::next();
        today.orders[i].items = new Item[today.orders[i].count];
        for (int k = 0; k < today.orders[i].count; ++k) today.orders[i].items[k] = Item{driver::next(), driver::next()};
    }
    int* costs = new int[today.count]();

    bill(today, costs);

    for (int i = 0; i < today.count; ++i) driver::result(costs[i]);
    for (int i = 0; i < today.count; ++i) delete[] today.orders[i].items;
    delete[] today.orders;
    delete[] costs;
}
