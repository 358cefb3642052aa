// Runs time_journeys() on one route. This file is given.
#include <driver_io.h>

Leg read_leg() {
    Leg leg{};
    leg.period = driver::next();
    int shortest = driver::next(), stride = driver::next();
    int* timetable = new int[leg.period];
    for (int i = 0; i < leg.period; ++i) timetable[i] = shortest + i * stride % 9001;
    leg.seconds = timetable;
    return leg;
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int total = driver::next();
    Leg line[2] = {read_leg(), read_leg()};
    int* departures = new int[total];
    for (int i = 0; i < total; ++i) departures[i] = driver::next();

    time_journeys(line, departures, total);

    for (int i = 0; i < total; ++i) driver::result(departures[i]);
    delete[] departures;
    delete[] line[0].seconds;
    delete[] line[1].seconds;
}
