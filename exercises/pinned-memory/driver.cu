// Opens a sonar, pings twice and closes it. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int fan = driver::next();
    Sonar* sonar = open_sonar(fan);

    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < fan; ++i) sonar->delays[i] = driver::next();
        ping(sonar);
        for (int i = 0; i < fan; ++i) driver::result(sonar->depths[i]);
    }
    close_sonar(sonar);
}
