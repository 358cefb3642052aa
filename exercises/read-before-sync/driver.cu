// Runs plan_flights() for one fleet. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int drones = driver::next();
    int outward = driver::next();
    int homeward = driver::next();
    int* routes = new int[drones];
    int* charges = new int[drones]();
    for (int i = 0; i < drones; ++i) routes[i] = driver::next();

    plan_flights(routes, charges, drones, outward, homeward);

    for (int i = 0; i < drones; ++i) driver::result(charges[i]);
    delete[] routes;
    delete[] charges;
}
