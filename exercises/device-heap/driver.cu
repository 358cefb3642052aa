// Runs record() on some balls. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int balls = driver::next();
    int* starts = new int[balls];
    for (int i = 0; i < balls; ++i) starts[i] = driver::next();
    const int room = balls * 4;
    int* rebounds = new int[room]();

    const int total = record(starts, balls, rebounds);

    driver::result(total);
    for (int i = 0; i < total && i < room; ++i) driver::result(rebounds[i]);
    delete[] rebounds;
    delete[] starts;
}
