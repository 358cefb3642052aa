#include <cstdio>

struct Node { int key; Node *left, *right; };

__global__ void depth_of(const Node* root, int key, int* depth) {
    int d = 0;
    for (const Node* n = root; n && n->key != key; ++d) n = key < n->key ? n->left : n->right;
    *depth = d;
}

int main() {
    const int count = 7;
    const int keys[count] = {40, 20, 60, 10, 30, 50, 70};
    Node nodes[count], *d_nodes;
    int depth = -1, *d_depth;
    cudaMalloc(&d_nodes, sizeof nodes);
    cudaMalloc(&d_depth, sizeof depth);
    for (int i = 0; i < count; ++i) {
        nodes[i].key = keys[i];
        nodes[i].left = 2 * i + 1 < count ? &nodes[2 * i + 1] : nullptr;
        nodes[i].right = 2 * i + 2 < count ? &nodes[2 * i + 2] : nullptr;
    }
    cudaMemcpy(d_nodes, nodes, sizeof nodes, cudaMemcpyHostToDevice);
    depth_of<<<1, 1>>>(d_nodes, 30, d_depth);
    cudaMemcpy(&depth, d_depth, sizeof depth, cudaMemcpyDeviceToHost);
    printf("depth %d\n", depth);
    cudaFree(d_nodes);
    cudaFree(d_depth);
    return 0;
}
