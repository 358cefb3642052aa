// Runs enlarge() on one scene. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int sprites = driver::next();
    char* factors = new char[sprites];
    Box* scene = new Box[sprites];
    for (int i = 0; i < sprites; ++i) {
        factors[i] = (char)driver::next();
        scene[i].left = driver::next();
        scene[i].top = driver::next();
        scene[i].right = driver::next();
        scene[i].bottom = driver::next();
    }

    enlarge(factors, scene, sprites);

    for (int i = 0; i < sprites; ++i) {
        driver::result(scene[i].left);
        driver::result(scene[i].top);
        driver::result(scene[i].right);
        driver::result(scene[i].bottom);
    }
    delete[] factors;
    delete[] scene;
}
