#include <cstdio>

struct Paint {
    float litres;
    __align__(16)
    float inks[4];  // cyan, magenta, yellow, black
};

__global__ void total_ink(const Paint* paint) {
    // Fetch all four with one load.
    float4 ink = *(const float4*)paint->inks;
    float share = ink.x + ink.y + ink.z + ink.w;
    printf("%.1f litres of ink\n", share * paint->litres);
}

int main() {
    Paint olive{10, {0.05f, 0.02f, 0.2f, 0.03f}};
    printf("a Paint has %zu bytes\n", sizeof(Paint));

    // One block: a label of 5 bytes, and then the Paint.
    size_t label = 5, unit = alignof(Paint);
    size_t offset = (label + unit - 1) / unit * unit;
    char* d_block;
    cudaMalloc(&d_block, offset + sizeof(Paint));
    Paint* d_paint = (Paint*)(d_block + offset);
    cudaMemcpy(d_paint, &olive, sizeof(Paint),
               cudaMemcpyHostToDevice);

    total_ink<<<1, 1>>>(d_paint);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(status));
    cudaFree(d_block);
}
