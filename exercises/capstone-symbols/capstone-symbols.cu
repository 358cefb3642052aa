// A pinball machine keeps score on the device. A game is start_game(),
// any number of calls of play_ball(), and end_game().
// Keep the two structs, and the signatures of the three functions.

struct Rules {
    int        multiplier = 1;
    int        targets;
    const int* values;  // one for each target
};

struct Score {
    int points;  // the sum over every hit of the game
    int best;    // the most that one hit was worth
};

// Your device variables and your kernel go here.

// Sets the score to zero. The caller may free rules.values afterwards.
void start_game(const Rules& rules) {
}

// Each hit is the number of a target, and is worth that target's value
// times the multiplier. A ball may hit nothing.
void play_ball(const int* hits, int count) {
}

// Gives the score, and frees whatever the game allocated.
Score end_game() {
    return {};
}
