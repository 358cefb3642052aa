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

    Group group{2};
    cudaMallocManaged(&group.shapes, 2 * sizeof(Shape));
    for (int i = 0; i < 2; ++i) {
        Shape& s = group.shapes[i];
        s.corners = 2;
        cudaMallocManaged(&s.points, 2 * sizeof(Point));
        for (int k = 0; k < 2; ++k)
            s.points[k] = i == 0 ? line[k] : edge[k];
    }

    float result = 0, *d_result;
    cudaMalloc(&d_result, sizeof result);
    width<<<1, 1>>>(group, d_result);
    cudaMemcpy(&result, d_result, sizeof result,
               cudaMemcpyDeviceToHost);
    printf("width %.0f\n", result);

    cudaFree(d_result);
    for (int i = 0; i < 2; ++i)
        cudaFree(group.shapes[i].points);
    cudaFree(group.shapes);
}
