#include <cstdio>

struct Paint {
    float litres;
    float inks[4];  // cyan, magenta, yellow, black
};

__global__ void total_ink(const Paint* paint) {
    float4 ink;
    memcpy(&ink, paint->inks, sizeof ink);
    float share = ink.x + ink.y + ink.z + ink.w;
    printf("%.1f litres of ink\n", share * paint->litres);
}

int main() {
    Paint olive{10, {0.05f, 0.02f, 0.2f, 0.03f}};
    printf("a Paint has %zu bytes\n", sizeof(Paint));

    Paint* d_paint;
    cudaMalloc(&d_paint, sizeof(Paint));
    cudaMemcpy(d_paint, &olive, sizeof(Paint),
               cudaMemcpyHostToDevice);

    total_ink<<<1, 1>>>(d_paint);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(status));
    cudaFree(d_paint);
}
