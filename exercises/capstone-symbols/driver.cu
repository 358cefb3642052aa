// Plays two games of two balls each. This file is given.
#include <driver_io.h>

int* read_numbers(int length) {
    int* numbers = new int[length];
    for (int i = 0; i < length; ++i) numbers[i] = driver::next();
    return numbers;
}

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int lengths[2] = {driver::next(), 2};
    for (int game = 0; game < 2; ++game) {
        Rules chosen{};
        chosen.multiplier = driver::next();
        chosen.targets = driver::next();
        chosen.values = read_numbers(chosen.targets);
        start_game(chosen);
        delete[] chosen.values;

        for (int length : lengths) {
            int* ball = read_numbers(length);
            play_ball(ball, length);
            delete[] ball;
        }

        Score shown = end_game();
        driver::result(shown.points);
        driver::result(shown.best);
    }
}
