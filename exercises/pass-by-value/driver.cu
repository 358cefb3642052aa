// Runs issue_fines() on one day's drivers. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int caught = driver::next();
    int allowed = driver::next();
    int pence = driver::next();
    int* day = new int[caught];
    for (int i = 0; i < caught; ++i) day[i] = driver::next();

    int takings = issue_fines(day, caught, allowed, pence);

    for (int i = 0; i < caught; ++i) driver::result(day[i]);
    driver::result(takings);
    delete[] day;
}
