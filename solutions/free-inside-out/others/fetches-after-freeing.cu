// fails: All device memory is freed
struct Route   { int legs; int* minutes; };
struct Network { int count; Route* routes; };

__global__ void add_legs(const Network* network, int* seconds) {
    for (int r = threadIdx.x; r < network->count; r += blockDim.x) {
        Route route = network->routes[r];
        int total = 0;
        for (int i = 0; i < route.legs; ++i) total += route.minutes[i];
        seconds[r] = total * 60;
    }
}

// Leaves each route's length in d_seconds, which is the caller's.
void time_routes(const Network* d_network, int* d_seconds) {
    add_legs<<<1, 32>>>(d_network, d_seconds);
    cudaDeviceSynchronize();
}

// Frees the whole network, and nothing else.
void close_down(Network* d_network) {
    Network network;
    cudaMemcpy(&network, d_network, sizeof(Network),
               cudaMemcpyDeviceToHost);
    cudaFree(network.routes);

    Route* routes = new Route[network.count];
    cudaMemcpy(routes, network.routes, network.count * sizeof(Route),
               cudaMemcpyDeviceToHost);
    for (int r = 0; r < network.count; ++r) cudaFree(routes[r].minutes);
    delete[] routes;

    cudaFree(d_network);
}
