// Builds a catalogue, and runs price() on one order. This file is given.
#include <driver_io.h>

Product** link_for(Product** link, int code) {
    while (*link && (*link)->code != code) link = code < (*link)->code ? &(*link)->lower : &(*link)->higher;
    return link;
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int products = driver::next();
    Product* catalogue = new Product[products];
    Product* root = nullptr;
    for (int i = 0; i < products; ++i) {
        catalogue[i] = Product{driver::next(), driver::next(), nullptr, nullptr};
        *link_for(&root, catalogue[i].code) = &catalogue[i];
    }
    const int count = products + 1;
    Line* order = new Line[count];
    for (int i = 0; i < count; ++i) order[i] = Line{driver::next(), driver::next(), -1};

    price(catalogue, products, order, count);

    for (int i = 0; i < count; ++i) driver::result(order[i].cost);
    // The host's tree must still work.
    int reachable = 0;
    for (int i = 0; i < products; ++i) reachable += *link_for(&root, catalogue[i].code) == &catalogue[i];
    driver::result(reachable);
    delete[] order;
    delete[] catalogue;
}
