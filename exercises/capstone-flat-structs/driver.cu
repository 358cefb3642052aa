// Runs score_games() on one log, with two bonuses. This file is given.
#include <driver_io.h>

int main(int argc, char** argv) {
    driver::start(argc, argv);
    int games = driver::next();
    Rules house;
    for (int level = 0; level < 4; ++level) house.multiplier[level] = driver::next();
    unsigned char* tape = new unsigned char[5 * games];
    for (int i = 0; i < games; ++i) {
        tape[5 * i] = (unsigned char)driver::next();
        int points = driver::next();
        for (int byte = 0; byte < 4; ++byte) tape[5 * i + 1 + byte] = (unsigned char)(points >> 8 * byte);
    }

    for (int round = 0; round < 2; ++round) {
        Rules::bonus = driver::next();
        Score* table = new Score[games]();
        score_games(tape, games, house, table);
        for (int i = 0; i < games; ++i) driver::result(table[i].total);
        for (int i = 0; i < games; ++i) driver::result(table[i].level);
        delete[] table;
    }
    delete[] tape;
}
