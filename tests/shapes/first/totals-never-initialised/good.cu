#include <cstdio>

struct Totals { int passed; int points; };

__global__ void grade(const int* marks, Totals* t) {
    int m = marks[threadIdx.x];
    if (m >= 50) atomicAdd(&t->passed, 1);
    atomicAdd(&t->points, m);
}

int main() {
    int marks[6] = {72, 45, 90, 50, 38, 66};
    Totals totals = {0, 0};
    int* d_marks;
    Totals* d_totals;
    cudaMalloc(&d_marks, sizeof marks);
    cudaMalloc(&d_totals, sizeof totals);
    cudaMemcpy(d_marks, marks, sizeof marks, cudaMemcpyHostToDevice);
    cudaMemcpy(d_totals, &totals, sizeof totals, cudaMemcpyHostToDevice);
    grade<<<1, 6>>>(d_marks, d_totals);
    cudaMemcpy(&totals, d_totals, sizeof totals, cudaMemcpyDeviceToHost);
    printf("%d passed, %d points\n", totals.passed, totals.points);
    cudaFree(d_marks);
    cudaFree(d_totals);
    return 0;
}
