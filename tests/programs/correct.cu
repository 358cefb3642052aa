// Correct programs that look suspicious. None may get an error or a warning.
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

struct Padded { char tag; double value; };
struct Pair { int count; float* data; };
__global__ void move(const Padded* in, Padded* out) { Padded copy = *in; *out = copy; }
__global__ void make(Padded* out) { out->tag = 1; out->value = 2; }
__global__ void add(float* data, const int* by) { data[threadIdx.x] += *by; }
__global__ void set(int* at, int value) { *at = value; }
__global__ void first(Pair* pair) { pair->count = pair->data[0]; }
__global__ void raise_flag(volatile int* flag) { *flag = 1; }

int main(int, char** argv) {
    const std::string name = argv[1];
    char* pool;
    int *managed, by = 2;
    float values[4] = {1, 2, 3, 4};
    cudaMalloc(&pool, 256);
    cudaMallocManaged(&managed, 8);
    if (name == "padding") {
        Padded *a = reinterpret_cast<Padded*>(pool), back;
        make<<<1, 1>>>(a);
        move<<<1, 1>>>(a, a + 1);
        cudaMemcpy(&back, a + 1, sizeof back, cudaMemcpyDeviceToHost);
        by = back.value;
    } else if (name == "pool") {
        float* data = reinterpret_cast<float*>(pool);
        int* step = reinterpret_cast<int*>(pool + 64);
        cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
        cudaMemcpy(step, &by, sizeof by, cudaMemcpyHostToDevice);
        add<<<1, 4>>>(data, step);
    } else if (name == "patched-field") {
        Pair* pair = reinterpret_cast<Pair*>(pool);
        float* data;
        cudaMalloc(&data, sizeof values);
        cudaMemcpy(data, values + 1, sizeof(float), cudaMemcpyHostToDevice);
        cudaMemcpy(&pair->data, &data, sizeof(data), cudaMemcpyHostToDevice);
        first<<<1, 1>>>(pair);
        cudaMemcpy(&by, &pair->count, sizeof by, cudaMemcpyDeviceToHost);
        cudaFree(data);
    } else if (name == "other-half") {
        set<<<1, 1>>>(managed, 1);
        managed[1] = 2;
    } else if (name == "event") {
        cudaStream_t one, two;
        cudaEvent_t done;
        cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&two, cudaStreamNonBlocking);
        cudaEventCreate(&done);
        set<<<1, 1, 0, one>>>(managed, 2);
        cudaEventRecord(done, one);
        cudaStreamWaitEvent(two, done);
        while (cudaStreamQuery(two) == cudaErrorNotReady) {}
        by = *managed;
    } else if (name == "polling") {
        *managed = 0;
        raise_flag<<<1, 1>>>(managed);
        while (*static_cast<volatile int*>(managed) == 0) {}
    } else if (name == "warm-up") {
        float* data;
        cudaMalloc(&data, sizeof values);
        *managed = 1;
        add<<<1, 4>>>(data, managed);
        cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
        add<<<1, 4>>>(data, managed);
        cudaFree(data);
    } else if (name == "threads") {
        std::vector<std::thread> workers;
        for (int i = 0; i < 2; ++i) workers.emplace_back([=] { set<<<1, 1>>>(managed + i, 2); cudaDeviceSynchronize(); });
        for (std::thread& worker : workers) worker.join();
        by = managed[1];
    }
    cudaDeviceSynchronize();
    std::printf("%d\n", by);
    cudaFree(managed);
    cudaFree(pool);
}
