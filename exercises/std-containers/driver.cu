// Runs add_up() on one class's marks. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Exam summer;
    summer.marks.resize(driver::next());
    for (auto& papers : summer.marks) papers = {driver::next(), driver::next(), driver::next()};

    add_up(summer);

    for (int total : summer.totals) driver::result(total);
}
