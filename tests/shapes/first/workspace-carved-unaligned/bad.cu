#include <cstdio>

struct Workspace { int* labels; double* scores; };

__global__ void score(Workspace w) {
    int i = threadIdx.x;
    w.labels[i] = i % 2;
    w.scores[i] = 1.5 * i;
}

int main() {
    const int n = 7;
    size_t labelBytes = n * sizeof(int);
    size_t scoreBytes = n * sizeof(double);
    char* pool;
    cudaMalloc(&pool, labelBytes + scoreBytes);
    Workspace w;
    w.labels = reinterpret_cast<int*>(pool);
    w.scores = reinterpret_cast<double*>(pool + labelBytes);
    score<<<1, n>>>(w);
    double scores[n] = {};
    cudaMemcpy(scores, w.scores, scoreBytes, cudaMemcpyDeviceToHost);
    printf("last score %g\n", scores[n - 1]);
    cudaFree(pool);
    return 0;
}
