// Times an array of structs against a struct of arrays, for docs/passing-a-struct.md. It needs a real GPU:
//     nvcc -O2 -arch=native bench/layouts.cu -o layouts && ./layouts
// Each kernel adds 1 to the first few of a body's eight floats, and every result is checked.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t status, int line) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

constexpr int members = 8;
constexpr int threads = 256;
constexpr int warm_up_rounds = 5;
constexpr int timed_rounds = 51;

// Where a member of a body lies, counted in floats.
struct ArrayOfStructs {
    __host__ __device__ static size_t place(size_t body, int member, size_t) { return body * members + member; }
};

struct StructOfArrays {
    __host__ __device__ static size_t place(size_t body, int member, size_t count) { return member * count + body; }
};

// An odd factor visits each of a power of two of bodies once, and sends neighbouring threads far apart.
template <class Layout, int used>
__global__ void touch(float* data, unsigned count, unsigned factor) {
    const unsigned body = (blockIdx.x * threads + threadIdx.x) * factor & (count - 1);
    float values[used];
    for (int member = 0; member < used; ++member) values[member] = data[Layout::place(body, member, count)];
    for (int member = 0; member < used; ++member) data[Layout::place(body, member, count)] = values[member] + 1;
}

// The median, in microseconds.
template <class Layout, int used>
float time_of(unsigned count, unsigned factor) {
    std::vector<float> results(size_t(count) * members);
    const size_t bytes = results.size() * sizeof(float);
    float* data;
    CHECK(cudaMalloc(&data, bytes));
    CHECK(cudaMemset(data, 0, bytes));
    cudaEvent_t start, end;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    std::vector<float> times(warm_up_rounds + timed_rounds);
    for (float& time : times) {
        CHECK(cudaEventRecord(start));
        touch<Layout, used><<<count / threads, threads>>>(data, count, factor);
        CHECK(cudaEventRecord(end));
        CHECK(cudaEventSynchronize(end));
        CHECK(cudaEventElapsedTime(&time, start, end));
    }
    CHECK(cudaMemcpy(results.data(), data, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(end));
    CHECK(cudaFree(data));
    for (size_t body = 0; body < count; ++body) {
        for (int member = 0; member < members; ++member) {
            if (results[Layout::place(body, member, count)] == (member < used ? times.size() : 0)) continue;
            std::fprintf(stderr, "member %d of body %zu is wrong\n", member, body);
            std::exit(1);
        }
    }
    std::sort(times.begin() + warm_up_rounds, times.end());
    return 1000 * times[warm_up_rounds + timed_rounds / 2];
}

template <int used>
void compare(unsigned count, bool is_scattered) {
    const unsigned factor = is_scattered ? 2654435761 : 1;
    const float structs = time_of<ArrayOfStructs, used>(count, factor);
    const float arrays = time_of<StructOfArrays, used>(count, factor);
    std::printf("%10u %8d %10s %17.1f %17.1f %7.2f\n", count, used, is_scattered ? "scattered" : "in order", structs,
                arrays, structs / arrays);
}

int main() {
    cudaDeviceProp card;
    CHECK(cudaGetDeviceProperties(&card, 0));
    std::printf("%s, CUDA runtime %d.%d\n", card.name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    std::printf("Microseconds: medians of %d launches, after %d to warm up.\n\n", timed_rounds, warm_up_rounds);
    std::printf("%10s %8s %10s %17s %17s %7s\n", "bodies", "members", "order", "array of structs", "struct of arrays",
                "ratio");
    constexpr unsigned few = 1 << 12, many = 1 << 24;
    compare<1>(few, false);
    compare<1>(many, false);
    compare<4>(many, false);
    compare<8>(many, false);
    compare<8>(many, true);
    std::puts("\nEvery result was right.");
}
