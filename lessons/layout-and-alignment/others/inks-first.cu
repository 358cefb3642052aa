#include <cstdio>

struct Paint {
    float inks[4];  // cyan, magenta, yellow, black
    float litres;
};

__global__ void total_ink(const Paint* paint) {
    // Fetch all four with one load.
    float4 ink = *(const float4*)paint->inks;
    float share = ink.x + ink.y + ink.z + ink.w;
    printf("%.1f litres of ink\n", share * paint->litres);
}

int main() {
    Paint olive{{0.05f, 0.02f, 0.2f, 0.03f}, 10};
    printf("a Paint has %zu bytes\n", sizeof(Paint));

    Paint* d_paint;
    cudaMalloc(&d_paint, 2 * sizeof(Paint));
    cudaMemcpy(d_paint + 1, &olive, sizeof(Paint),
               cudaMemcpyHostToDevice);

    total_ink<<<1, 1>>>(d_paint + 1);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(status));
    cudaFree(d_paint);
}
