// What the lessons say about variations on their programs. `claims` lists the cases; `claims NAME` runs one.
// Built with --extended-lambda -std=c++20 --expt-relaxed-constexpr.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#define SAY(call) std::printf("%s -> %s\n", #call, cudaGetErrorName(call))
#define SHOW(value) std::printf("%s = %lld\n", #value, static_cast<long long>(value))

constexpr auto H2D = cudaMemcpyHostToDevice;
constexpr auto D2H = cudaMemcpyDeviceToHost;

template <class T>
T* upload(const T* values, int count = 1) {
    T* copy;
    cudaMalloc(&copy, count * sizeof(T));
    cudaMemcpy(copy, values, count * sizeof(T), H2D);
    return copy;
}

template <class T>
T fetch(const T* pointer) {
    T value{};
    cudaMemcpy(&value, pointer, sizeof value, D2H);
    return value;
}

struct Voice { float* envelope; float volume; };
const Voice voices[2] = {{nullptr, 6}, {nullptr, 8}};

void scaled_offset() {
    const float swell[2] = {0.25f, 1};
    Voice* d_voices = upload(voices, 2);
    float* d_swell = upload(swell, 2);
    SHOW((char*)d_swell - (char*)d_voices);
    SAY(cudaMemcpy(d_voices + 2 * sizeof(Voice), &d_swell, sizeof d_swell, H2D));
    SHOW(fetch(d_swell) == swell[0]);
}

void malloc_beside_field() {
    Voice *d_voice = upload(voices), *managed;
    float** field = &d_voice->envelope;
    SAY(cudaMalloc(&field, 16));
    SHOW(fetch(d_voice).envelope == nullptr);
    cudaMallocManaged(&managed, sizeof(Voice));
    SAY(cudaMalloc(&managed->envelope, 16));
}

void free_through_field() { cudaFree(upload(voices)->envelope); }

const int seats[2][3] = {{1, 2, 3}, {4, 5, 6}};
__global__ void read_grid(int (*rows)[3]) { printf("seat %d\n", rows[1][1]); }
__global__ void read_table(int** rows) { printf("seat %d\n", rows[1][1]); }

void grid_as_table() {
    int(*d_seats)[3] = upload(seats, 2);
    read_grid<<<1, 1>>>(d_seats);
    SAY(cudaDeviceSynchronize());
    read_table<<<1, 1>>>((int**)d_seats);
    SAY(cudaDeviceSynchronize());
}

void host_table() {
    int* rows[2] = {upload(seats[0], 3), upload(seats[1], 3)};
    read_table<<<1, 1>>>(rows);
    SAY(cudaDeviceSynchronize());
}

__global__ void grab(Voice* voice) { voice->envelope = (float*)malloc(12); }

void device_heap() {
    size_t limit = 0;
    cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
    SHOW(limit);
    Voice* d_voice = upload(voices);
    grab<<<1, 1>>>(d_voice);
    float *block = fetch(d_voice).envelope, home[3];
    SAY(cudaMemcpy(home, block, 12, D2H));
    SAY(cudaMemcpy(d_voice, block, 12, cudaMemcpyDeviceToDevice));
    SAY(cudaFree(block));
    SAY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
}

struct Lift { int kilos[3]; int load; };
__global__ void weigh(Lift* lift) { atomicAdd(&lift->load, lift->kilos[threadIdx.x]); }

void read_before_sync() {
    Lift* lift;
    cudaMallocManaged(&lift, sizeof(Lift));
    *lift = Lift{{70, 85, 60}, 0};
    weigh<<<1, 3>>>(lift);
    SHOW(lift->load);
    cudaDeviceSynchronize();
    SHOW(lift->load);
}

__constant__ int wind;
__managed__ int votes;
__global__ void vote() { atomicAdd(&votes, wind); }

void symbols() {
    int gust = 3, *address;
    SAY(cudaMemcpyToSymbol(&wind, &gust, sizeof gust));
    SAY(cudaMemcpyToSymbol("wind", &gust, sizeof gust));
    SAY(cudaGetSymbolAddress((void**)&address, wind));
    SAY(cudaMemcpy(address, &gust, sizeof gust, H2D));
    vote<<<1, 4>>>();
    SAY(cudaDeviceSynchronize());
    SHOW(votes);
}

using Function = int (*)(int);
__device__ int twice(int value) { return 2 * value; }
__device__ Function device_twice = twice;
__global__ void call(Function function) { printf("got %d\n", function(21)); }

void function_from_symbol() {
    Function function;
    cudaMemcpyFromSymbol(&function, device_twice, sizeof function);
    call<<<1, 1>>>(function);
    SAY(cudaDeviceSynchronize());
}

template <class Work>
__global__ void run(Work work) { work(); }

struct Recipe {
    int guests;
    void scale(int* grams) { run<<<1, 1>>>([=, *this] __device__() { *grams *= guests; }); }
};

void capture_star_this() {
    int grams = 60, *d_grams = upload(&grams);
    Recipe{4}.scale(d_grams);
    SAY(cudaDeviceSynchronize());
    SHOW(fetch(d_grams));
}

struct Hike { int pace; std::vector<int> miles; };
__global__ void plan(const Hike* hike) { printf("%d minutes\n", hike->miles[0] * hike->pace); }

void relaxed_vector() {
    const Hike hike{20, {9, 12, 7}};
    plan<<<1, 1>>>(upload(&hike));
    SAY(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
#define CASE(name) {#name, name}
    const std::map<std::string, void (*)()> cases{
        CASE(scaled_offset), CASE(malloc_beside_field),  CASE(free_through_field), CASE(grid_as_table),
        CASE(host_table),    CASE(device_heap),          CASE(read_before_sync),   CASE(symbols),
        CASE(function_from_symbol), CASE(capture_star_this), CASE(relaxed_vector)};
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (argc < 2) {
        for (const auto& entry : cases) std::puts(entry.first.c_str());
        return 0;
    }
    cases.at(argv[1])();
}
