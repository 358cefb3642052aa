// Works out the effort of one walk, with smaller blocks if the first are refused. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int stages = driver::next();
    int threads = driver::next();
    int* lengths = new int[stages];
    int* climbs = new int[stages];
    for (int i = 0; i < stages; ++i) { lengths[i] = driver::next(); climbs[i] = driver::next(); }

    int* d_lengths = nullptr;
    int* d_climbs = nullptr;
    upload(&d_lengths, lengths, stages);
    upload(&d_climbs, climbs, stages);

    cudaError_t outcome = add_climb(d_lengths, d_climbs, stages, threads);
    if (outcome != cudaSuccess && threads > 1024) add_climb(d_lengths, d_climbs, stages, 64);
    if (outcome != cudaSuccess && threads <= 1024) return 1;

    if (stages > 0) driver::result(fetch(d_lengths, stages / 2));
    take_back(lengths, d_lengths, stages);
    take_back(climbs, d_climbs, stages);

    for (int i = 0; i < stages; ++i) driver::result(lengths[i]);
    delete[] lengths;
    delete[] climbs;
}
