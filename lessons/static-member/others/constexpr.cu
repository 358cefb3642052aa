#include <cstdio>

struct Ball {
    static constexpr float gravity = 1.6f;
    float height;
    float speed;
};

__global__ void fall(Ball* ball, float seconds) {
    ball->speed += ball->gravity * seconds;
    ball->height -= ball->speed * seconds;
}

int main() {
    Ball ball{20, 0};

    Ball* d_ball;
    cudaMalloc(&d_ball, sizeof(Ball));
    cudaMemcpy(d_ball, &ball, sizeof(Ball),
               cudaMemcpyHostToDevice);
    fall<<<1, 1>>>(d_ball, 2);
    cudaMemcpy(&ball, d_ball, sizeof(Ball),
               cudaMemcpyDeviceToHost);
    printf("height %.1f\n", ball.height);
    cudaFree(d_ball);
}
