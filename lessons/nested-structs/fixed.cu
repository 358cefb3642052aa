#include <cstdio>

struct Point { float x, y; };
struct Shape { int corners; Point* points; };
struct Group { int size; Shape* shapes; };

__global__ void width(Group g, float* out) {
    Shape s = g.shapes[1];
    *out = s.points[1].x - s.points[0].x;
}

int main() {
    Point line[2] = {{0, 0}, {3, 1}};
    Point edge[2] = {{2, 5}, {9, 5}};
    Shape shapes[2] = {{2, line}, {2, edge}};

    Shape staged[2] = {shapes[0], shapes[1]};
    for (int i = 0; i < 2; ++i) {
        size_t bytes = shapes[i].corners * sizeof(Point);
        cudaMalloc(&staged[i].points, bytes);
        cudaMemcpy(staged[i].points, shapes[i].points,
                   bytes, cudaMemcpyHostToDevice);
    }
    Group group{2};
    cudaMalloc(&group.shapes, sizeof staged);
    cudaMemcpy(group.shapes, staged, sizeof staged,
               cudaMemcpyHostToDevice);

    float result = 0, *d_result;
    cudaMalloc(&d_result, sizeof result);
    width<<<1, 1>>>(group, d_result);
    cudaMemcpy(&result, d_result, sizeof result,
               cudaMemcpyDeviceToHost);
    printf("width %.0f\n", result);

    cudaFree(d_result);
    for (Shape s : staged) cudaFree(s.points);
    cudaFree(group.shapes);
}
