// passes
struct Rules {
    int        multiplier = 1;
    int        targets;
    const int* values;  // one for each target
};

struct Score {
    int points;  // the sum over every hit of the game
    int best;    // the most that one hit was worth
};

__constant__ int multiplier;
__constant__ int* values;
__device__ Score score;

__global__ void tally(const int* hits, int count) {
    for (int i = 0; i < count; ++i) {
        int worth = values[hits[i]] * multiplier;
        score.points += worth;
        if (worth > score.best) score.best = worth;
    }
}

// Sets the score to zero. The caller may free rules.values afterwards.
void start_game(const Rules& rules) {
    size_t bytes = rules.targets * sizeof(int);
    int* d_values;
    cudaMalloc(&d_values, bytes);
    cudaMemcpy(d_values, rules.values, bytes, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(values, &d_values, sizeof d_values);
    cudaMemcpyToSymbol(multiplier, &rules.multiplier, sizeof(int));

    void* d_score;
    cudaGetSymbolAddress(&d_score, score);
    cudaMemset(d_score, 0, sizeof(Score));
}

// Each hit is the number of a target, and is worth that target's value
// times the multiplier. A ball may hit nothing.
void play_ball(const int* hits, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);
    int* d_hits;
    cudaMalloc(&d_hits, bytes);
    cudaMemcpy(d_hits, hits, bytes, cudaMemcpyHostToDevice);
    tally<<<1, 1>>>(d_hits, count);
    cudaFree(d_hits);
}

// Gives the score, and frees whatever the game allocated.
Score end_game() {
    Score result;
    cudaMemcpyFromSymbol(&result, score, sizeof(Score));
    int* d_values;
    cudaMemcpyFromSymbol(&d_values, values, sizeof d_values);
    cudaFree(d_values);
    return result;
}
