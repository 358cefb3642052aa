// Runs simulate() on one set of balls. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Simulation drop{};
    drop.count = driver::next();
    int length = driver::next();
    drop.gravity = driver::next_double();
    drop.springiness = driver::next_double();
    drop.seconds = driver::next_double();
    drop.bounces = driver::next();
    drop.balls = new Ball[drop.count];
    for (int i = 0; i < drop.count; ++i) {
        drop.balls[i].x = driver::next_double();
        drop.balls[i].y = driver::next_double();
        drop.balls[i].vx = driver::next_double();
        drop.balls[i].vy = driver::next_double();
    }
    cudaStream_t for_copies, for_kernels;
    cudaStreamCreateWithFlags(&for_copies, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&for_kernels, cudaStreamNonBlocking);

    simulate(drop, length, for_copies, for_kernels);

    for (int i = 0; i < drop.count; ++i) {
        driver::result(drop.balls[i].x);
        driver::result(drop.balls[i].y);
        driver::result(drop.balls[i].vx);
        driver::result(drop.balls[i].vy);
    }
    driver::result(drop.bounces);
    cudaStreamDestroy(for_copies);
    cudaStreamDestroy(for_kernels);
    delete[] drop.balls;
}
