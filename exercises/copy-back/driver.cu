// Runs sound() on one sweep. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Sweep bay{};
    bay.pings = driver::next();
    bay.echoes = new int[bay.pings];
    bay.depths = new int[bay.pings]();
    for (int i = 0; i < bay.pings; ++i) bay.echoes[i] = driver::next();

    sound(bay);

    driver::result(bay.found);
    driver::result(bay.total);
    for (int i = 0; i < bay.pings; ++i) driver::result(i < bay.found ? bay.depths[i] : 0);
    for (int i = 0; i < bay.pings; ++i) driver::result(bay.echoes[i]);
    delete[] bay.echoes;
    delete[] bay.depths;
}
