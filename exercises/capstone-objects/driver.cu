// Edits an Image and a copy of it in different ways. This file is given.
#include <driver_io.h>

#include <vector>

// The pixels, with 0 for any that is missing, and then how many there were.
void report(const std::vector<int>& fetched, size_t wanted) {
    for (size_t i = 0; i < wanted; ++i) driver::result(i < fetched.size() ? fetched[i] : 0);
    driver::result(fetched.size());
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    std::vector<int> scan(driver::next());
    int columns = driver::next();
    Amplify gain(driver::next());
    Brighten lift(driver::next());
    int slope = driver::next();
    for (int& pixel : scan) pixel = driver::next();

    Image photo(scan, columns);
    photo.apply(gain);
    {
        Image draft(photo);
        draft.shade(slope);
        report(draft.pixels(), scan.size());
    }
    photo.apply(lift);
    report(photo.pixels(), scan.size());
}
