#include <cstdio>

struct Account {
    float balance;
    float rate;
    __device__ void accrue() { balance += balance * rate; }
};

__global__ void year_end(Account* a) { a[threadIdx.x].accrue(); }

int main() {
    Account accounts[2] = {{100.0f, 0.25f}, {400.0f, 0.25f}};
    Account* d_accounts;
    cudaMalloc(&d_accounts, sizeof accounts);
    cudaMemcpy(d_accounts, accounts, sizeof accounts, cudaMemcpyHostToDevice);
    year_end<<<1, 2>>>(d_accounts);
    cudaMemcpy(accounts, d_accounts, sizeof accounts, cudaMemcpyDeviceToHost);
    printf("%g %g\n", accounts[0].balance, accounts[1].balance);
    cudaFree(d_accounts);
    return 0;
}
