#include <cstdio>

struct Account {
    float balance;
    static float rate;
    __device__ void accrue() { balance += balance * rate; }
};
float Account::rate = 0.0f;

__global__ void year_end(Account* a) { a[threadIdx.x].accrue(); }

int main() {
    Account accounts[2] = {{100.0f}, {400.0f}};
    Account::rate = 0.25f;
    Account* d_accounts;
    cudaMalloc(&d_accounts, sizeof accounts);
    cudaMemcpy(d_accounts, accounts, sizeof accounts, cudaMemcpyHostToDevice);
    year_end<<<1, 2>>>(d_accounts);
    cudaMemcpy(accounts, d_accounts, sizeof accounts, cudaMemcpyDeviceToHost);
    printf("%g %g\n", accounts[0].balance, accounts[1].balance);
    cudaFree(d_accounts);
    return 0;
}
