// fails: The results are right
struct Athlete {
    int swim, ride, run;
    int total;  // the kernel fills this in
};

__global__ void add_legs(Athlete* field, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        field[i].total = field[i].swim + field[i].ride + field[i].run;
}

void score(Athlete* field, int count) {
    if (count == 0) return;

    Athlete* d_field;
    cudaMalloc(&d_field, count * sizeof(Athlete*));
    cudaMemcpy(d_field, field, count * sizeof(Athlete*),
               cudaMemcpyHostToDevice);

    add_legs<<<(count + 31) / 32, 32>>>(d_field, count);

    cudaMemcpy(field, d_field, count * sizeof(Athlete*),
               cudaMemcpyDeviceToHost);
    cudaFree(d_field);
}
