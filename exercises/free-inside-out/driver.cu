// Builds a network on the device, times its routes and closes it down. This file is given.
#include <driver_io.h>

template <class T>
T* send_to_device(const T* values, int count) {
    T* d_values = nullptr;
    if (count > 0) cudaMalloc(&d_values, count * sizeof(T));
    if (count > 0) cudaMemcpy(d_values, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return d_values;
}

Network* open_network(int count) {
    Route* routes = new Route[count];
    for (int r = 0; r < count; ++r) {
        int minutes[3] = {};
        routes[r].legs = driver::next();
        for (int i = 0; i < routes[r].legs; ++i) minutes[i] = driver::next();
        routes[r].minutes = send_to_device(minutes, routes[r].legs);
    }
    const Network network{count, send_to_device(routes, count)};
    delete[] routes;
    return send_to_device(&network, 1);
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int count = driver::next();
    int* seconds = new int[count]();
    int* d_seconds = send_to_device(seconds, count);
    Network* d_network = open_network(count);

    time_routes(d_network, d_seconds);
    close_down(d_network);

    if (count > 0) cudaMemcpy(seconds, d_seconds, count * sizeof(int), cudaMemcpyDeviceToHost);
    for (int r = 0; r < count; ++r) driver::result(seconds[r]);
    cudaFree(d_seconds);
    delete[] seconds;
}
