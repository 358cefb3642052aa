// Sails two legs of one race, with a photo between them. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int entries = driver::next();
    Regatta* race = start_race(entries);
    if (race == nullptr) return 1;

    for (int i = 0; i < entries; ++i) race->positions[i] = driver::next();
    for (int i = 0; i < entries; ++i) race->speeds[i] = driver::next();
    sail(race, driver::next());
    for (int i = 0; i < entries; ++i) race->speeds[i] = driver::next();

    take_photo(race);
    for (int i = 0; i < entries; ++i) driver::result(race->photo[i]);

    sail(race, driver::next());
    for (int i = 0; i < entries; ++i) driver::result(race->positions[i]);
    for (int i = 0; i < entries; ++i) driver::result(race->photo[i]);
    end_race(race);
}
