// passes
#include <vector>

struct Product { int code; int pence; Product* lower; Product* higher; };
struct Line    { int code; int quantity; int cost; };
struct Node    { int code; int pence; int lower; int higher; };

__global__ void look_up(const Node* nodes, int root, Line* lines) {
    Line& line = lines[threadIdx.x];
    int at = root;
    while (at != -1 && nodes[at].code != line.code)
        at = line.code < nodes[at].code ? nodes[at].lower : nodes[at].higher;
    line.cost = at != -1 ? nodes[at].pence * line.quantity : 0;
}

void price(const Product* tree, int products, Line* lines, int count) {
    auto index = [tree](const Product* p) { return p ? int(p - tree) : -1; };
    std::vector<Node> nodes;
    for (int i = 0; i < products; ++i)
        nodes.push_back({tree[i].code, tree[i].pence, index(tree[i].lower), index(tree[i].higher)});

    Node* d_nodes;
    Line* d_lines;
    cudaMalloc(&d_nodes, products * sizeof(Node));
    cudaMalloc(&d_lines, count * sizeof(Line));
    cudaMemcpy(d_nodes, nodes.data(), products * sizeof(Node), cudaMemcpyHostToDevice);
    cudaMemcpy(d_lines, lines, count * sizeof(Line), cudaMemcpyHostToDevice);

    look_up<<<1, count>>>(d_nodes, products > 0 ? 0 : -1, d_lines);
    cudaMemcpy(lines, d_lines, count * sizeof(Line), cudaMemcpyDeviceToHost);

    cudaFree(d_lines);
    cudaFree(d_nodes);
}
