// A run with 1,000 objects that point to each other across the two memories, and then as many steps as its argument says.
#include <cstdlib>

struct Node { int value; Node* next; float* weights; };

__global__ void visit(Node* node) { node->value += 1; }

int main(int, char** argv) {
    constexpr int pairs = 500;
    Node* nodes[pairs];
    Node* head = nullptr;
    const float weights[4] = {1, 2, 3, 4};
    for (int i = 0; i < pairs; ++i) {
        head = nodes[i] = new Node{i, head, nullptr};
        cudaMalloc(&head->weights, sizeof weights);
        cudaMemcpy(head->weights, weights, sizeof weights, cudaMemcpyHostToDevice);
    }
    const int steps = std::atoi(argv[1]);
    for (int i = 0; i < steps; i += 2) {
        nodes[i * 7 % pairs]->value = i;
        nodes[i * 11 % pairs]->next = nodes[(i + 1) % pairs];
    }
    visit<<<1, 1>>>(head);
    cudaDeviceSynchronize();
}
