#include <cstdio>

struct Label { int length; char* text; };

__global__ void show(const Label* label) {
    printf("starts with %c\n", label->text[0]);
}

struct Owner {
    Label staged, *d_label;

    Owner(const char* text, int length) : staged{length} {
        cudaMalloc(&staged.text, length);
        cudaMemcpy(staged.text, text, length,
                   cudaMemcpyHostToDevice);
        cudaMalloc(&d_label, sizeof(Label));
        cudaMemcpy(d_label, &staged, sizeof(Label),
                   cudaMemcpyHostToDevice);
    }
    Owner(const Owner&) = delete;
    ~Owner() {
        cudaFree(d_label);
        cudaFree(staged.text);
    }
};

int main() {
    char word[4] = {'E', 'X', 'I', 'T'};
    Owner sign(word, 4);

    show<<<1, 1>>>(sign.d_label);
    cudaDeviceSynchronize();
}
