// passes
struct Terms {
    int percent, fee;
};

template <class Work>
__global__ void each(int count, Work work) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) work(i);
}

struct YearEnd {
    Terms terms;
    int*  balances;
    __device__ void operator()(int i) const { balances[i] += balances[i] * terms.percent / 100 - terms.fee; }
};

struct Ledger {
    const Terms& terms;
    int*         d_balances;
    int          count;

    void close_year() {
        each<<<(count + 63) / 64, 64>>>(count, YearEnd{terms, d_balances});
    }
};

void settle(const Terms& terms, int* balances, int count) {
    if (count == 0) return;
    size_t bytes = count * sizeof(int);
    Ledger ledger{terms, nullptr, count};
    cudaMalloc(&ledger.d_balances, bytes);
    cudaMemcpy(ledger.d_balances, balances, bytes, cudaMemcpyHostToDevice);
    ledger.close_year();
    cudaMemcpy(balances, ledger.d_balances, bytes, cudaMemcpyDeviceToHost);
    cudaFree(ledger.d_balances);
}
