#include <cstdio>

struct Mesh {
    int    count;
    float* heights;
};

__global__ void lift(Mesh* m) {
    m->heights[threadIdx.x] += 1;
}

int main() {
    Mesh* mesh;
    cudaMallocManaged(&mesh, sizeof(Mesh));
    mesh->count = 4;
    cudaMallocManaged(&mesh->heights, 4 * sizeof(float));
    for (int i = 0; i < 4; ++i)
        mesh->heights[i] = 2 * (i + 1);

    lift<<<1, 4>>>(mesh);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s, first height %.0f\n",
           cudaGetErrorName(status), mesh->heights[0]);

    cudaFree(mesh->heights);
    cudaFree(mesh);
}
