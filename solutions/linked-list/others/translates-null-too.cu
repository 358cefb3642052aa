// fails: The results are right
struct Product { int code; int pence; Product* lower; Product* higher; };
struct Line    { int code; int quantity; int cost; };

__global__ void look_up(const Product* root, Line* lines) {
    Line& line = lines[threadIdx.x];
    const Product* p = root;
    while (p && p->code != line.code)
        p = line.code < p->code ? p->lower : p->higher;
    line.cost = p ? p->pence * line.quantity : 0;  // 0 if not sold here
}

// There are from 1 to 64 lines, and there may be no products.
void price(const Product* tree, int products, Line* lines, int count) {
    Product* d_tree = nullptr;
    if (products > 0) {
        cudaMalloc(&d_tree, products * sizeof(Product));
        Product* staged = new Product[products];
        for (int i = 0; i < products; ++i) {
            Product p = tree[i];
            p.lower = d_tree + (p.lower - tree);
            p.higher = d_tree + (p.higher - tree);
            staged[i] = p;
        }
        cudaMemcpy(d_tree, staged, products * sizeof(Product),
                   cudaMemcpyHostToDevice);
        delete[] staged;
    }
    Line* d_lines;
    cudaMalloc(&d_lines, count * sizeof(Line));
    cudaMemcpy(d_lines, lines, count * sizeof(Line), cudaMemcpyHostToDevice);

    look_up<<<1, count>>>(d_tree, d_lines);
    cudaMemcpy(lines, d_lines, count * sizeof(Line), cudaMemcpyDeviceToHost);

    cudaFree(d_lines);
    cudaFree(d_tree);
}
