#include <cstdio>

struct Mesh {
    int   count;
    float heights[4];
};

__global__ void lift(Mesh* m) {
    m->heights[threadIdx.x] += 1;
}

int main() {
    Mesh mesh{4, {2, 4, 6, 8}};

    Mesh* d_mesh;
    cudaMalloc(&d_mesh, sizeof(Mesh));
    cudaMemcpy(d_mesh, &mesh, sizeof(Mesh),
               cudaMemcpyHostToDevice);

    lift<<<1, 4>>>(d_mesh);
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpy(&mesh, d_mesh, sizeof(Mesh),
               cudaMemcpyDeviceToHost);
    printf("%s, first height %.0f\n",
           cudaGetErrorName(status), mesh.heights[0]);

    cudaFree(d_mesh);
}
