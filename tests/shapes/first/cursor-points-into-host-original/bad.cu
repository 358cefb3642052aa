#include <cstdio>

class JobQueue {
    int jobs[8];
    int* cursor;
public:
    JobQueue() : jobs{}, cursor(jobs) {}
    void set(int slot, int cost) { jobs[slot] = cost; }
    __device__ int next() { return *cursor++; }
};

__global__ void drain(JobQueue* queue, int count, int* total) {
    int sum = 0;
    for (int i = 0; i < count; ++i) sum += queue->next();
    *total = sum;
}

int main() {
    JobQueue queue;
    for (int i = 0; i < 8; ++i) queue.set(i, 3 * i + 1);
    JobQueue* d_queue;
    int *d_total, total = 0;
    cudaMalloc(&d_queue, sizeof queue);
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_queue, &queue, sizeof queue, cudaMemcpyHostToDevice);
    drain<<<1, 1>>>(d_queue, 8, d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("total cost %d\n", total);
    cudaFree(d_queue);
    cudaFree(d_total);
    return 0;
}
