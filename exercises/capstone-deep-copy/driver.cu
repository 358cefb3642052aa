// Takes one exam to the device and back. This file is given.
#include <driver_io.h>

int* read_numbers(int count) {
    int* numbers = new int[count];
    for (int i = 0; i < count; ++i) numbers[i] = driver::next();
    return numbers;
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    Exam summer{};
    summer.syllabuses = driver::next();
    summer.papers = driver::next();
    summer.weights = new int*[summer.syllabuses];
    for (int s = 0; s < summer.syllabuses; ++s) summer.weights[s] = read_numbers(summer.papers);
    summer.entered = driver::next();
    summer.candidates = new Candidate[summer.entered]();
    for (int i = 0; i < summer.entered; ++i) {
        summer.candidates[i].syllabus = driver::next();
        summer.candidates[i].sat = driver::next();
        summer.candidates[i].marks = read_numbers(summer.candidates[i].sat);
    }

    Exam* d_summer = upload(summer);
    set_allowance(d_summer, driver::next());
    mark(d_summer);
    download(d_summer, summer);
    release(d_summer);

    for (int i = 0; i < summer.entered; ++i) {
        for (int p = 0; p < summer.candidates[i].sat; ++p) driver::result(summer.candidates[i].marks[p]);
        driver::result(summer.candidates[i].total);
        delete[] summer.candidates[i].marks;
    }
    driver::result(summer.best);
    for (int s = 0; s < summer.syllabuses; ++s) delete[] summer.weights[s];
    delete[] summer.weights;
    delete[] summer.candidates;
}
