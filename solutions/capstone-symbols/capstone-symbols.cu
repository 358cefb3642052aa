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

__constant__ Rules table{};
__device__ Score score;
int* d_values = nullptr;

__global__ void tally(const int* hits, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int worth = table.values[hits[i]] * table.multiplier;
    atomicAdd(&score.points, worth);
    atomicMax(&score.best, worth);
}

// Sets the score to zero. The caller may free rules.values afterwards.
void start_game(const Rules& rules) {
    size_t bytes = rules.targets * sizeof(int);
    cudaMalloc(&d_values, bytes);
    cudaMemcpy(d_values, rules.values, bytes, cudaMemcpyHostToDevice);
    Rules staged = rules;
    staged.values = d_values;
    cudaMemcpyToSymbol(table, &staged, sizeof(Rules));

    Score zero{};
    cudaMemcpyToSymbol(score, &zero, sizeof(Score));
}

// Each hit is the number of a target, and is worth that target's value
// times the multiplier. A ball may hit nothing.
void play_ball(const int* hits, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);
    int* d_hits;
    cudaMalloc(&d_hits, bytes);
    cudaMemcpy(d_hits, hits, bytes, cudaMemcpyHostToDevice);
    tally<<<(count + 63) / 64, 64>>>(d_hits, count);
    cudaFree(d_hits);
}

// Gives the score, and frees whatever the game allocated.
Score end_game() {
    Score result;
    cudaMemcpyFromSymbol(&result, score, sizeof(Score));
    cudaFree(d_values);
    return result;
}
