// Grades one class. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int pupils = driver::next();
    int scheme[3] = {driver::next(), driver::next(), driver::next()};
    Gradebook* book = open_book(pupils, scheme);
    for (int i = 0; i < 3 * pupils; ++i) book->marks[i] = driver::next();

    grade(book);

    for (int i = 0; i < pupils; ++i) driver::result(book->grades[i]);
    close_book(book);
}
