// Runs scale_up() on one menu. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    const int dishes = driver::next();
    Recipe* lunch = new Recipe[dishes];
    for (int i = 0; i < dishes; ++i) {
        lunch[i].portions = driver::next();
        lunch[i].ingredients = driver::next();
        lunch[i].grams = new int[lunch[i].ingredients];
        for (int k = 0; k < lunch[i].ingredients; ++k) lunch[i].grams[k] = driver::next();
    }

    scale_up(lunch, dishes);

    for (int i = 0; i < dishes; ++i) {
        for (int k = 0; k < lunch[i].ingredients; ++k) driver::result(lunch[i].grams[k]);
        delete[] lunch[i].grams;
    }
    delete[] lunch;
}
