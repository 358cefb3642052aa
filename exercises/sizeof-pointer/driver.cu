// Runs score() on one race. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int entries = driver::next();
    Athlete* race = new Athlete[entries];
    for (int i = 0; i < entries; ++i) race[i] = Athlete{driver::next(), driver::next(), driver::next(), 0};

    score(race, entries);

    for (int i = 0; i < entries; ++i) driver::result(race[i].total);
    delete[] race;
}
