#include <cstdio>

struct Loan {
    float amount;
    float rate;
    int   years;
    float fee;
};

__global__ void total(Loan loan, float* out) {
    float interest = loan.amount * loan.rate;
    *out = interest * loan.years + loan.fee;
}

float cost_of(const Loan* loan) {
    float cost, *d_cost;
    cudaMalloc(&d_cost, sizeof(float));
    total<<<1, 1>>>(*loan, d_cost);
    cudaMemcpy(&cost, d_cost, sizeof(float),
               cudaMemcpyDeviceToHost);
    cudaFree(d_cost);
    return cost;
}

int main() {
    Loan car{8000, 0.05f, 3, 120};
    printf("cost %.0f\n", cost_of(&car));
}
