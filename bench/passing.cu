// Times the ways of giving a kernel a struct of rows, for docs/passing-a-struct.md. It needs a real GPU:
//     nvcc -O2 -arch=native bench/passing.cu -o passing && ./passing
// Every way gets the same numbers, sums each row with the same device function, and fetches the sums alike.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t status, int line) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

constexpr int threads = 256;
constexpr int warm_up_rounds = 5;
constexpr int timed_rounds = 51;

struct Shape {
    int rows, length;
    size_t count() const { return size_t(rows) * length; }
    size_t bytes() const { return count() * sizeof(int); }
};

constexpr Shape small{8, 64};
constexpr Shape large{1024, 4096};

// The three forms of the struct: numbers inside it, one pointer a row, and one pointer in all.
struct Inline {
    int values[small.rows * small.length];
};

struct Row {
    int length;
    int* values;
};

struct Flat {
    int length;
    int* values;
};

__constant__ Inline constant_rows;

// One block a row.
__device__ void sum_row(const int* values, int length, int* sums) {
    __shared__ int partial[threads];
    int sum = 0;
    for (int index = threadIdx.x; index < length; index += threads) sum += values[index];
    partial[threadIdx.x] = sum;
    for (int half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void sum_inline(const __grid_constant__ Inline rows, int length, int* sums) {
    sum_row(rows.values + blockIdx.x * length, length, sums);
}

__global__ void sum_constant(int length, int* sums) {
    sum_row(constant_rows.values + blockIdx.x * length, length, sums);
}

__global__ void sum_nested(const Row* rows, int* sums) {
    sum_row(rows[blockIdx.x].values, rows[blockIdx.x].length, sums);
}

__global__ void sum_flat(Flat rows, int* sums) { sum_row(rows.values + blockIdx.x * rows.length, rows.length, sums); }

// A way's constructor and destructor make and free its CUDA allocations. The host writes the numbers at `home`,
// and send() moves them and launches the kernel.
struct Way {
    Shape shape;
    int* home;
};

struct ByValue : Way {
    Inline rows;
    ByValue(Shape size, int*) : Way{size} { home = rows.values; }
    void send(int* sums) { sum_inline<<<shape.rows, threads>>>(rows, shape.length, sums); }
};

struct Constant : Way {
    Constant(Shape size, int* ordinary) : Way{size, ordinary} {}
    void send(int* sums) {
        CHECK(cudaMemcpyToSymbol(constant_rows, home, shape.bytes()));
        sum_constant<<<shape.rows, threads>>>(shape.length, sums);
    }
};

struct DeepCopy : Way {
    std::vector<Row> staged;
    Row* table;
    DeepCopy(Shape size, int* ordinary) : Way{size, ordinary}, staged(size.rows, Row{size.length}) {
        for (Row& row : staged) CHECK(cudaMalloc(&row.values, row.length * sizeof(int)));
        CHECK(cudaMalloc(&table, staged.size() * sizeof(Row)));
    }
    ~DeepCopy() {
        for (Row& row : staged) CHECK(cudaFree(row.values));
        CHECK(cudaFree(table));
    }
    void send(int* sums) {
        const int* source = home;
        for (Row& row : staged) {
            CHECK(cudaMemcpy(row.values, source, row.length * sizeof(int), cudaMemcpyHostToDevice));
            source += row.length;
        }
        CHECK(cudaMemcpy(table, staged.data(), staged.size() * sizeof(Row), cudaMemcpyHostToDevice));
        sum_nested<<<shape.rows, threads>>>(table, sums);
    }
};

struct Flattened : Way {
    int* block;
    Flattened(Shape size, int* ordinary) : Way{size, ordinary} { CHECK(cudaMalloc(&block, size.bytes())); }
    ~Flattened() { CHECK(cudaFree(block)); }
    void send(int* sums) {
        CHECK(cudaMemcpy(block, home, shape.bytes(), cudaMemcpyHostToDevice));
        sum_flat<<<shape.rows, threads>>>({shape.length, block}, sums);
    }
};

struct PinnedCopied : Flattened {
    PinnedCopied(Shape size, int*) : Flattened(size, nullptr) { CHECK(cudaMallocHost(&home, size.bytes())); }
    ~PinnedCopied() { CHECK(cudaFreeHost(home)); }
};

struct PinnedInPlace : Way {
    PinnedInPlace(Shape size, int*) : Way{size} { CHECK(cudaMallocHost(&home, size.bytes())); }
    ~PinnedInPlace() { CHECK(cudaFreeHost(home)); }
    void send(int* sums) { sum_flat<<<shape.rows, threads>>>({shape.length, home}, sums); }
};

struct Managed : Way {
    Managed(Shape size, int*) : Way{size} { CHECK(cudaMallocManaged(&home, size.bytes())); }
    ~Managed() { CHECK(cudaFree(home)); }
    void send(int* sums) { sum_flat<<<shape.rows, threads>>>({shape.length, home}, sums); }
};

struct ManagedPrefetched : Managed {
    using Managed::Managed;
    void send(int* sums) {
#if CUDART_VERSION >= 13000
        CHECK(cudaMemPrefetchAsync(home, shape.bytes(), cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
#else
        CHECK(cudaMemPrefetchAsync(home, shape.bytes(), 0));
#endif
        Managed::send(sums);
    }
};

// The microseconds of each round but those that warm up.
class Times {
public:
    template <class Work>
    void add(int round, Work work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        if (round >= warm_up_rounds) times_.push_back(taken.count());
    }
    double quartile(int which) {
        std::sort(times_.begin(), times_.end());
        return times_[(times_.size() - 1) * which / 4];
    }

private:
    std::vector<double> times_;
};

template <class Chosen>
void measure(const char* name, Shape shape) {
    std::vector<int> numbers(shape.count()), ordinary(shape.count()), expected(shape.rows), sums(shape.rows);
    const size_t sum_bytes = sums.size() * sizeof(int);
    int* device_sums;
    CHECK(cudaMalloc(&device_sums, sum_bytes));

    Times allocating, writing, sending;
    for (int round = 0; round < warm_up_rounds + timed_rounds; ++round)
        allocating.add(round, [&] { Chosen way(shape, ordinary.data()); });

    Chosen way(shape, ordinary.data());
    for (int round = 0; round < warm_up_rounds + timed_rounds; ++round) {
        // New numbers each round, so that a stale copy cannot give the right sums.
        std::fill(expected.begin(), expected.end(), 0);
        for (size_t index = 0; index < numbers.size(); ++index) {
            numbers[index] = int(index % 1009) + round;
            expected[index / shape.length] += numbers[index];
        }
        writing.add(round, [&] { std::copy(numbers.begin(), numbers.end(), way.home); });
        sending.add(round, [&] {
            way.send(device_sums);
            CHECK(cudaGetLastError());
            CHECK(cudaMemcpy(sums.data(), device_sums, sum_bytes, cudaMemcpyDeviceToHost));
        });
        if (sums == expected) continue;
        std::fprintf(stderr, "%s: wrong sums in round %d\n", name, round);
        std::exit(1);
    }
    CHECK(cudaFree(device_sums));
    std::printf("%-22s %14.1f %12.1f %12.1f   %.1f to %.1f\n", name, allocating.quartile(2), writing.quartile(2),
                sending.quartile(2), sending.quartile(1), sending.quartile(3));
}

void measure_all(Shape shape) {
    std::printf("\n%d rows of %d ints (%zu KiB)\n", shape.rows, shape.length, shape.bytes() / 1024);
    std::printf("%-22s %14s %12s %12s   %s\n", "way", "allocate+free", "host writes", "round trip", "its quartiles");
    if (shape.bytes() == sizeof(Inline)) {
        measure<ByValue>("by value", shape);
        measure<Constant>("constant", shape);
    }
    measure<DeepCopy>("deep copy", shape);
    measure<Flattened>("flattened", shape);
    measure<PinnedCopied>("pinned, copied", shape);
    measure<PinnedInPlace>("pinned, read in place", shape);
    measure<Managed>("managed", shape);
    measure<ManagedPrefetched>("managed, prefetched", shape);
}

int main() {
    cudaDeviceProp card;
    CHECK(cudaGetDeviceProperties(&card, 0));
    std::printf("%s, CUDA runtime %d.%d\n", card.name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    std::printf("Microseconds: medians of %d rounds, after %d to warm up.\n", timed_rounds, warm_up_rounds);
    measure_all(small);
    measure_all(large);
    std::puts("\nEvery round's sums were right.");
}
