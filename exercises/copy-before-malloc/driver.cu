// Runs pay() for one week. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int staff = driver::next();
    Contract agreed{driver::next(), driver::next()};
    int* worked = new int[staff];
    int* earned = new int[staff]();
    for (int i = 0; i < staff; ++i) worked[i] = driver::next();

    pay(worked, earned, staff, agreed);

    for (int i = 0; i < staff; ++i) driver::result(earned[i]);
    delete[] worked;
    delete[] earned;
}
