// fails: The results are right
struct CountsView {
    int* items;
    int  length;
};

struct Counts {
    int* items;
    int  length;

    Counts(const int* source, int n) : length(n) {
        cudaMalloc(&items, n * sizeof(int));
        cudaMemcpy(items, source, n * sizeof(int), cudaMemcpyHostToDevice);
    }
    ~Counts() { cudaFree(items); }
    CountsView view() const { return {items, length}; }
};

__global__ void adjust(CountsView stock, const int* change, int sign) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < stock.length) stock.items[i] += sign * change[i];
}

void book(Counts stock, const int* amounts, int sign) {
    Counts change(amounts, stock.length);
    adjust<<<(stock.length + 63) / 64, 64>>>(stock.view(), change.items, sign);
}

void stocktake(int* shelves, const int* delivered, const int* sold, int n) {
    if (n == 0) return;
    Counts stock(shelves, n);
    book(stock, delivered, +1);
    book(stock, sold, -1);
    cudaMemcpy(shelves, stock.items, n * sizeof(int), cudaMemcpyDeviceToHost);
}
