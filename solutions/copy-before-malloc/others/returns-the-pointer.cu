// passes
struct Contract { int rate; int overtime; };
__global__ void to_wages(int* sheet, int count, Contract c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) sheet[i] = sheet[i] * c.rate + max(sheet[i] - 40, 0) * c.overtime;
}
int* upload(const int* host, int count) {
    int* device;
    cudaMalloc(&device, count * sizeof(int));
    cudaMemcpy(device, host, count * sizeof(int), cudaMemcpyHostToDevice);
    return device;
}
void pay(const int* hours, int* wages, int count, Contract terms) {
    if (count == 0) return;
    int* d_sheet = upload(hours, count);
    to_wages<<<(count + 63) / 64, 64>>>(d_sheet, count, terms);
    cudaMemcpy(wages, d_sheet, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_sheet);
}
