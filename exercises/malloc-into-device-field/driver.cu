// Forecasts two reservoirs that are already on the device. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int days = driver::next();
    Reservoir* d_lakes;
    cudaMalloc(&d_lakes, 2 * sizeof(Reservoir));
    for (int i = 0; i < 2; ++i) {
        const Reservoir lake{driver::next(), driver::next(), nullptr};
        cudaMemcpy(d_lakes + i, &lake, sizeof lake, cudaMemcpyHostToDevice);
    }

    for (int i = 0; i < 2; ++i) reserve(d_lakes + i, days);
    for (int i = 0; i < 2; ++i) {
        int* volumes = new int[days]();
        predict(d_lakes + i, days, volumes);
        for (int day = 0; day < days; ++day) driver::result(volumes[day]);
        delete[] volumes;
    }
    for (int i = 0; i < 2; ++i) release(d_lakes + i);

    cudaFree(d_lakes);
}
