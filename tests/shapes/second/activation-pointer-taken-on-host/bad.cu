#include <cstdio>

typedef float (*Activation)(float);
__host__ __device__ float relu(float x) { return x > 0 ? x : 0; }

struct Layer { float weight, bias; Activation activate; };

__global__ void forward(Layer layer, float* out) {
    out[threadIdx.x] = layer.activate(layer.weight * threadIdx.x + layer.bias);
}

int main() {
    Layer layer;
    layer.weight = 2.0f;
    layer.bias = -3.0f;
    layer.activate = relu;
    float out[4] = {}, *d_out;
    cudaMalloc(&d_out, sizeof out);
    forward<<<1, 4>>>(layer, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    for (float v : out) printf("%g\n", v);
    cudaFree(d_out);
    return 0;
}
