#include <cstdio>

struct Mesh {
    int    count;
    float* heights;
};

__global__ void lift(Mesh m) {
    m.heights[threadIdx.x] += 1;
}

int main() {
    Mesh mesh{4};
    mesh.heights = new float[4]{2, 4, 6, 8};

    Mesh staged = mesh;
    cudaMalloc(&staged.heights, 4 * sizeof(float));
    cudaMemcpy(staged.heights, mesh.heights,
               4 * sizeof(float), cudaMemcpyHostToDevice);

    lift<<<1, 4>>>(staged);
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpy(mesh.heights, staged.heights,
               4 * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%s, first height %.0f\n",
           cudaGetErrorName(status), mesh.heights[0]);

    cudaFree(staged.heights);
    delete[] mesh.heights;
}
