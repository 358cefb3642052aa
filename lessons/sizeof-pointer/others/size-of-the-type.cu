#include <cstdio>

struct Loan {
    float amount;
    float rate;
    int   years;
    float fee;
};

__global__ void total(const Loan* loan, float* out) {
    float interest = loan->amount * loan->rate;
    *out = interest * loan->years + loan->fee;
}

float cost_of(const Loan* loan) {
    Loan* d_loan;
    cudaMalloc(&d_loan, sizeof(Loan));
    cudaMemcpy(d_loan, loan, sizeof(Loan),
               cudaMemcpyHostToDevice);

    float cost, *d_cost;
    cudaMalloc(&d_cost, sizeof(float));
    total<<<1, 1>>>(d_loan, d_cost);
    cudaMemcpy(&cost, d_cost, sizeof(float),
               cudaMemcpyDeviceToHost);
    cudaFree(d_cost);
    cudaFree(d_loan);
    return cost;
}

int main() {
    Loan car{8000, 0.05f, 3, 120};
    printf("cost %.0f\n", cost_of(&car));
}
