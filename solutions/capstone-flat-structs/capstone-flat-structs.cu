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

const int game_bytes = 5;

__global__ void decode(const unsigned char* log, int count,
                       Rules rules, int bonus, Score* scores) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const unsigned char* game = log + i * game_bytes;
    int points;
    memcpy(&points, game + 1, sizeof(points));
    scores[i].level = game[0];
    scores[i].total = points * rules.multiplier[game[0]] + bonus;
}

// `log` has `count` games, and `scores` has room for as many. Both
// are on the host. `count` may be 0.
void score_games(const unsigned char* log, int count,
                 const Rules& rules, Score* scores) {
    if (count == 0) return;
    size_t log_bytes = count * game_bytes;
    size_t score_bytes = count * sizeof(*scores);

    unsigned char* d_log;
    Score* d_scores;
    cudaMalloc(&d_log, log_bytes);
    cudaMalloc(&d_scores, score_bytes);
    // The kernel never writes a Score's padding, and the copy back
    // reads it. That is harmless, but initcheck would report it.
    cudaMemset(d_scores, 0, score_bytes);
    cudaMemcpy(d_log, log, log_bytes, cudaMemcpyHostToDevice);

    decode<<<(count + 63) / 64, 64>>>(d_log, count, rules,
                                      Rules::bonus, d_scores);

    cudaMemcpy(scores, d_scores, score_bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_log);
    cudaFree(d_scores);
}
