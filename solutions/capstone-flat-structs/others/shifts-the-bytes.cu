// passes
struct Rules { static int bonus; int multiplier[4]; };
int Rules::bonus = 0;
struct Score { unsigned char level; int total; };
struct Job { unsigned char* log; Rules* rules; Score* scores; int count, bonus; };
__global__ void decode(Job job) {
    for (int i = threadIdx.x; i < job.count; i += blockDim.x) {
        const unsigned char* game = job.log + 5 * i;
        int points = game[1] | game[2] << 8 | game[3] << 16 | game[4] << 24;
        job.scores[i] = Score{game[0], points * job.rules->multiplier[game[0]] + job.bonus};
    }
}
void score_games(const unsigned char* log, int count, const Rules& rules, Score* scores) {
    Job job{nullptr, nullptr, nullptr, count, Rules::bonus};
    cudaMalloc(&job.log, 5 * count);
    cudaMalloc(&job.rules, sizeof rules);
    cudaMalloc(&job.scores, count * sizeof(Score));
    cudaMemcpy(job.log, log, 5 * count, cudaMemcpyHostToDevice);
    cudaMemcpy(job.rules, &rules, sizeof rules, cudaMemcpyHostToDevice);
    decode<<<1, 32>>>(job);
    cudaMemcpy(scores, job.scores, count * sizeof(Score), cudaMemcpyDeviceToHost);
    cudaFree(job.log);
    cudaFree(job.rules);
    cudaFree(job.scores);
}
