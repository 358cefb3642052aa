// Takes one walk to the device and back. This file is given.
#include <driver_io.h>

// Reports a list's length and then its nodes, and deletes them.
void hand_in(Rest* first) {
    int length = 0;
    for (const Rest* rest = first; rest; rest = rest->next) ++length;
    driver::result(length);
    while (first) {
        Rest* next = first->next;
        driver::result(first->metres);
        delete first;
        first = next;
    }
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int longest = driver::next();
    Rest* walk = nullptr;
    Rest** end = &walk;
    for (int left = driver::next(); left > 0; --left) {
        *end = new Rest();
        (*end)->metres = driver::next();
        end = &(*end)->next;
    }

    Rest* d_walk = upload(walk);
    plan(d_walk, longest);
    Rest* planned = download(d_walk);
    release(d_walk);
    cudaDeviceSynchronize();

    hand_in(planned);
    hand_in(walk);
}
