// Runs find_edges() on one strip. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int width = driver::next();
    float balance[3];
    for (float& gain : balance) gain = driver::next_float();
    float* picture = new float[3 * width];
    float* edges = new float[width]();
    for (int i = 0; i < 3 * width; ++i) picture[i] = driver::next_float();

    find_edges(picture, width, balance, edges);

    for (int i = 0; i < width; ++i) driver::result(edges[i]);
    delete[] picture;
    delete[] edges;
}
