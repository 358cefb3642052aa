// A boat's sonar times its echoes; 0 means that none came back.
// sound() turns the echoes that did into depths.
// Keep the struct as it is, and the parameter of sound().

struct Sweep {
    int  pings;
    int* echoes;   // `pings` of them
    int  found;    // result: how many depths there are
    int  total;    // result: their sum
    int* depths;   // result: `found` of them, in room for `pings`
};

__global__ void measure(Sweep* s) {
    s->found = s->total = 0;
    for (int i = 0; i < s->pings; ++i) {
        if (s->echoes[i] == 0) continue;
        int depth = s->echoes[i] * 3 / 4;
        s->depths[s->found++] = depth;
        s->total += depth;
    }
}

void sound(Sweep& sweep) {
    size_t bytes = sweep.pings * sizeof(int);
    Sweep staged = sweep, *d_sweep;
    cudaMalloc(&staged.echoes, bytes);
    cudaMalloc(&staged.depths, bytes);
    cudaMemcpy(staged.echoes, sweep.echoes, bytes, cudaMemcpyHostToDevice);
    cudaMalloc(&d_sweep, sizeof(Sweep));
    cudaMemcpy(d_sweep, &staged, sizeof(Sweep), cudaMemcpyHostToDevice);

    measure<<<1, 1>>>(d_sweep);
    cudaMemcpy(&sweep, d_sweep, sizeof(Sweep), cudaMemcpyDeviceToHost);

    cudaFree(staged.echoes);
    cudaFree(staged.depths);
    cudaFree(d_sweep);
}
