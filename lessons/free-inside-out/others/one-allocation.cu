#include <cstdio>

struct Label { int length; char* text; };

__global__ void show(const Label* label) {
    printf("starts with %c\n", label->text[0]);
}

Label* create(const char* text, int length) {
    Label staged{length, nullptr}, *d_label;
    cudaMalloc(&d_label, sizeof(Label) + length);
    staged.text = (char*)(d_label + 1);
    cudaMemcpy(staged.text, text, length,
               cudaMemcpyHostToDevice);
    cudaMemcpy(d_label, &staged, sizeof(Label),
               cudaMemcpyHostToDevice);
    return d_label;
}

int main() {
    char word[4] = {'E', 'X', 'I', 'T'};
    Label* d_label = create(word, 4);

    show<<<1, 1>>>(d_label);
    cudaDeviceSynchronize();

    puts(cudaGetErrorName(cudaFree(d_label)));
}
