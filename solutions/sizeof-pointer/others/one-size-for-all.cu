// passes
struct Athlete { int swim, ride, run, total; };
__global__ void add_legs(Athlete* field, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) field[i].total = field[i].swim + field[i].ride + field[i].run;
}
void score(Athlete* field, int count) {
    const size_t bytes = sizeof(Athlete) * count;
    Athlete* d_field;
    cudaMalloc(&d_field, bytes);
    cudaMemcpy(d_field, field, bytes, cudaMemcpyDefault);
    add_legs<<<1, 64>>>(d_field, count);
    cudaMemcpy(field, d_field, bytes, cudaMemcpyDefault);
    cudaFree(d_field);
}
