// An arcade machine logs each game in five bytes, with no gaps: one
// byte for the level (0 to 3), and then an int of points. A game's
// total is points * multiplier[level] + bonus.
//
// Keep both structs, and the name and parameters of score_games().

#include <cstring>

struct Rules {
    static int bonus;  // the caller changes this between calls
    int multiplier[4];
};

int Rules::bonus = 0;

struct Score {
    unsigned char level;
    int total;
};

// Write your kernel here.

// `log` has `count` games, and `scores` has room for as many. Both
// are on the host. `count` may be 0.
void score_games(const unsigned char* log, int count,
                 const Rules& rules, Score* scores) {
}
