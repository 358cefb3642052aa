#include <cstdio>

struct Ball {
    static float gravity;
    float height;
    float speed;
};

float Ball::gravity = 9.8f;

__global__ void fall(Ball* ball, float seconds,
                     float gravity) {
    ball->speed += gravity * seconds;
    ball->height -= ball->speed * seconds;
}

int main() {
    Ball::gravity = 1.6f;  // on the Moon
    Ball ball{20, 0};

    Ball* d_ball;
    cudaMalloc(&d_ball, sizeof(Ball));
    cudaMemcpy(d_ball, &ball, sizeof(Ball),
               cudaMemcpyHostToDevice);
    fall<<<1, 1>>>(d_ball, 2, Ball::gravity);
    cudaMemcpy(&ball, d_ball, sizeof(Ball),
               cudaMemcpyDeviceToHost);
    printf("height %.1f\n", ball.height);
    cudaFree(d_ball);
}
