#include <cstdio>

struct Point { float x, y; };
struct Shape { int corners; int first; };
struct Group { int size; Shape* shapes; Point* points; };

__global__ void width(Group g, float* out) {
    Shape s = g.shapes[1];
    *out = g.points[s.first + 1].x - g.points[s.first].x;
}

int main() {
    Point points[4] = {{0, 0}, {3, 1}, {2, 5}, {9, 5}};
    Shape shapes[2] = {{2, 0}, {2, 2}};

    Group group{2};
    cudaMalloc(&group.points, sizeof points);
    cudaMemcpy(group.points, points, sizeof points,
               cudaMemcpyHostToDevice);
    cudaMalloc(&group.shapes, sizeof shapes);
    cudaMemcpy(group.shapes, shapes, sizeof shapes,
               cudaMemcpyHostToDevice);

    float result = 0, *d_result;
    cudaMalloc(&d_result, sizeof result);
    width<<<1, 1>>>(group, d_result);
    cudaMemcpy(&result, d_result, sizeof result,
               cudaMemcpyDeviceToHost);
    printf("width %.0f\n", result);

    cudaFree(d_result);
    cudaFree(group.points);
    cudaFree(group.shapes);
}
