// Runs judge_show() on one show. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int entries = driver::next();
    int each = driver::next();
    Apple* fruit = new Apple[entries * each];
    Prizes* won = new Prizes[entries]();
    for (int i = 0; i < entries * each; ++i) { fruit[i].grams = driver::next_float(); fruit[i].variety = driver::next(); }

    judge_show(fruit, entries, each, won);

    for (int i = 0; i < entries; ++i) { driver::result(won[i].count); driver::result(won[i].grams); }
    delete[] fruit;
    delete[] won;
}
