// passes
struct Counts {
    int* items;
    int  length;
    bool owns = true;

    Counts(const int* source, int n) : length(n) {
        cudaMalloc(&items, n * sizeof(int));
        cudaMemcpy(items, source, n * sizeof(int), cudaMemcpyHostToDevice);
    }
    Counts(const Counts& other) : items(other.items), length(other.length), owns(false) {}
    ~Counts() { if (owns) cudaFree(items); }
};

__global__ void adjust(Counts stock, const int* change, int sign) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < stock.length) stock.items[i] += sign * change[i];
}

void book(Counts stock, const int* amounts, int sign) {
    Counts change(amounts, stock.length);
    adjust<<<(stock.length + 63) / 64, 64>>>(stock, change.items, sign);
}

void stocktake(int* shelves, const int* delivered, const int* sold, int n) {
    if (n == 0) return;
    Counts stock(shelves, n);
    book(stock, delivered, +1);
    book(stock, sold, -1);
    cudaMemcpy(shelves, stock.items, n * sizeof(int), cudaMemcpyDeviceToHost);
}
