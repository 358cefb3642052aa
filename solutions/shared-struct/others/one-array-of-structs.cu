// passes

struct Apple { float grams; int variety; };

struct Prizes {
    int   count;
    float grams;  // of the winners together
};

__global__ void judge(const Apple* apples, Prizes* results) {
    __shared__ Prizes prizes;
    extern __shared__ Apple crate[];

    int me = threadIdx.x;
    Apple mine = apples[blockIdx.x * blockDim.x + me];
    if (me == 0) prizes = {0, 0};
    crate[me] = mine;
    __syncthreads();

    bool wins = true;
    for (int k = 0; k < blockDim.x; ++k)
        if (crate[k].grams > mine.grams && crate[k].variety == mine.variety)
            wins = false;
    if (wins) {
        atomicAdd(&prizes.count, 1);
        atomicAdd(&prizes.grams, mine.grams);
    }
    __syncthreads();

    if (me == 0) results[blockIdx.x] = prizes;
}

void judge_show(const Apple* apples, int crates, int per_crate,
                Prizes* results) {
    if (crates == 0) return;
    size_t bytes = crates * per_crate * sizeof(Apple);
    Apple* d_apples;
    Prizes* d_results;
    cudaMalloc(&d_apples, bytes);
    cudaMalloc(&d_results, crates * sizeof(Prizes));
    cudaMemcpy(d_apples, apples, bytes, cudaMemcpyHostToDevice);

    size_t room = per_crate * (sizeof(float) + sizeof(int));
    judge<<<crates, per_crate, room>>>(d_apples, d_results);

    cudaMemcpy(results, d_results, crates * sizeof(Prizes),
               cudaMemcpyDeviceToHost);
    cudaFree(d_results);
    cudaFree(d_apples);
}
