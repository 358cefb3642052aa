// Memory that is hard to draw. The first argument chooses the shape.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

struct Point {
    float x, y;
};
struct Stroke {
    int count;
    Point* points;
};
struct Layer {
    int count;
    Stroke* strokes;
};
struct Drawing {
    int count;
    Layer* layers;
};
struct Owner {
    int count;
    float* data;
};
struct Node {
    int value;
    Node* next;
};
struct Knot {
    Knot* left;
    int weight;
    Knot* right;
    int* cell;
};

template <class Value, int Rows, int Columns, class Allocator>
struct AVeryLongNameForABandedMatrixWithItsOwnAllocator {
    Value* entries_in_column_major_order_with_padding_between_the_columns;
    Allocator allocator_that_was_used_for_the_entries;
};
using Banded = AVeryLongNameForABandedMatrixWithItsOwnAllocator<unsigned long long, 1024, 2048, std::pair<int, Point>>;

template <class Matrix, int Unroll>
__global__ void multiply_a_banded_matrix_by_its_own_transpose(Matrix the_matrix_that_is_multiplied) {
    the_matrix_that_is_multiplied.entries_in_column_major_order_with_padding_between_the_columns[0] = Unroll;
}
__global__ void first_point(Drawing* drawing) { drawing->layers[1].strokes[0].points[1].x += 1; }
__global__ void double_all(Owner* owners) { owners[threadIdx.x].data[1] *= 2; }
__global__ void walk(Node* node, int steps) {
    for (; node != nullptr && steps-- > 0; node = node->next) ++node->value;
}
__global__ void corner(int** table) { table[2][3] = 1; }
__global__ void fill(float* values) { values[blockIdx.x * 1000 + 1000] = 1; }
__global__ void weigh(Knot* knot) { knot->weight += 1; }
__global__ void twice(const float* in, float* out) {  // the kernel
    const int i = blockIdx.x * 256 + threadIdx.x;
    out[i] = i == 40000 ? __int_as_float(0x7FC00000) : 2 * in[i];
}
__global__ void stamp(float* out, int round) { out[5000 + threadIdx.x * 60535] = round; }  // the loop's kernel

struct Shape {
    __device__ virtual float area() const = 0;
};
struct Circle : Shape {
    float x = 1, y = 2, z = 3, radius = 4;
    __device__ float area() const override { return 3 * radius * radius; }
};
__global__ void create(Shape** shape) { *shape = new Circle; }

template <class Value>
Value* upload(const Value* values, int count) {
    Value* copy;
    cudaMalloc(&copy, count * sizeof(Value));
    cudaMemcpy(copy, values, count * sizeof(Value), cudaMemcpyHostToDevice);
    return copy;
}

void nesting() {
    Point points[2] = {{1, 2}, {3, 4}};
    Stroke stroke{2, points};
    Layer layers[2] = {{0, nullptr}, {1, upload(&stroke, 1)}};
    Drawing drawing{2, upload(layers, 2)};
    Drawing* d_drawing = upload(&drawing, 1);
    first_point<<<1, 1>>>(d_drawing);
    cudaDeviceSynchronize();
}

void owners() {
    Owner staged[16];
    float values[3] = {1, 2, 3};
    for (int i = 0; i < 16; ++i) {
        staged[i] = {3, values};
        if (i != 11) cudaMalloc(&staged[i].data, sizeof values);
        if (i != 11) cudaMemcpy(staged[i].data, values, sizeof values, cudaMemcpyHostToDevice);
    }
    Owner* d_owners = upload(staged, 16);
    double_all<<<1, 16>>>(d_owners);
    cudaDeviceSynchronize();
}

void list(int length, bool closes) {
    Node *head = nullptr, *tail = nullptr;
    for (int i = 0; i < length; ++i) {
        Node* node;
        cudaMallocManaged(&node, sizeof(Node));
        *node = {i, head};
        if (i == 0) tail = node;
        head = node;
    }
    if (closes) tail->next = head;
    walk<<<1, 1>>>(head, length);
    cudaDeviceSynchronize();
    if (closes) tail->next = nullptr;
    while (head != nullptr) {
        Node* next = head->next;
        cudaFree(head);
        head = next;
    }
}

void table() {
    int grid[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    int* d_grid = upload(grid, 12);
    int* rows[3] = {d_grid, d_grid + 4, d_grid + 8};
    int** d_rows = upload(rows, 3);
    corner<<<1, 1>>>(d_rows);
    cudaFree(d_rows);
    cudaFree(d_grid);
}

void million() {
    std::vector<float> values(1000000, 0.5f);
    float* d_values = upload(values.data(), 1000000);
    fill<<<1000, 1>>>(d_values);
    cudaFree(d_values);
}

void names() {
    unsigned long long entries[2] = {18446744073709551615ull, 2};
    Banded a_matrix_with_a_name_that_goes_on_for_much_too_long{entries};
    multiply_a_banded_matrix_by_its_own_transpose<Banded, 16>
        <<<1, 1>>>(a_matrix_with_a_name_that_goes_on_for_much_too_long);
    cudaDeviceSynchronize();
}

void descend(Node* above, int depth) {
    Node here{depth, above};
    if (depth < 30) return descend(&here, depth + 1);
    walk<<<1, 1>>>(&here, 1);
    cudaDeviceSynchronize();
}

void states() {
    Owner whole{3, nullptr};
    Owner* d_part;
    cudaMalloc(&d_part, sizeof(Owner));
    cudaMemcpy(d_part, &whole, sizeof whole.count, cudaMemcpyHostToDevice);
    float* not_yet_set;
    float* gone;
    cudaMalloc(&gone, 8);
    cudaFree(gone);
    float* lost;
    cudaMallocHost(&lost, 8);
    lost = nullptr;
    cudaDeviceSynchronize();  // all at once
    cudaMalloc(&not_yet_set, 8);
    cudaFree(not_yet_set);
    cudaFree(d_part);
}

void matrix() {
    constexpr int count = 256 * 256;
    float *in = new float[count], *out = new float[count], *d_out;
    for (int i = 0; i < count; ++i) in[i] = i;
    float* d_in = upload(in, count);
    cudaMalloc(&d_out, count * sizeof(float));  // allocated
    const dim3 blocks(255);
    twice<<<blocks, 256>>>(d_in, d_out);
    for (int round = 0; round < 40; ++round) stamp<<<1, 2>>>(d_out, round);
    cudaMemcpy(out, d_out, count * sizeof(float), cudaMemcpyDeviceToHost);  // fetched
    cudaFree(d_in), cudaFree(d_out);
}

void shapes() {
    int board[100][60];
    for (int i = 0; i < 6000; ++i) board[i / 60][i % 60] = i / 60 * 100 + i % 60;
    int *pitched, *cleared;
    size_t pitch;
    cudaMallocPitch(&pitched, &pitch, sizeof board[0], 100);
    cudaMemcpy2D(pitched, pitch, board, sizeof board[0], sizeof board[0], 100, cudaMemcpyHostToDevice);
    cudaMalloc(&cleared, 40000);
    cudaMemset(cleared, 0xFF, 40000);
    Point* points = new Point[30];
    for (int i = 0; i < 30; ++i) points[i] = {1.0f * i, -1.0f * i};
    Shape** shape;
    cudaMalloc(&shape, sizeof(Shape*));
    create<<<1, 1>>>(shape);
    cudaDeviceSynchronize();  // all set
    cudaFree(pitched), cudaFree(cleared), cudaFree(shape);
}

// Much on the host that the device never sees, many like allocations, and a long loop before many launches.
void crowded() {
    float* rows[200];
    for (float*& row : rows) row = new float[4]();
    int sum = 0;
    for (int i = 0; i < 250; ++i) {
        rows[i % 200][0] = i;
        rows[i % 200][1] = sum += i;
    }
    float values[3] = {1, 2, 3};
    Owner owners[30];
    for (Owner& owner : owners) owner = {3, upload(values, 3)};
    Owner* d_owners = upload(owners, 30);
    for (int round = 0; round < 50; ++round) double_all<<<1, 30>>>(d_owners);
    cudaDeviceSynchronize();
    for (Owner& owner : owners) cudaFree(owner.data);
    cudaFree(d_owners);
}

// Knots in every kind of memory, tied at random to each other and into arrays; then some are freed.
void random_graph(unsigned seed) {
    std::mt19937 random(seed);
    const int count = 2 + random() % 14;
    Knot* knots[16] = {};
    int kinds[16] = {};
    int numbers[40] = {};
    int* d_numbers = upload(numbers, 40);
    for (int i = 0; i < count; ++i) {
        kinds[i] = random() % (2 + seed % 3);
        const size_t bytes = (1 + random() % 2) * sizeof(Knot);
        if (kinds[i] == 0) knots[i] = static_cast<Knot*>(std::calloc(1, bytes));
        if (kinds[i] == 1) cudaMalloc(&knots[i], bytes);
        if (kinds[i] == 2) cudaMallocManaged(&knots[i], bytes);
        if (kinds[i] == 3) cudaMallocHost(&knots[i], bytes);
    }
    for (int i = 0; i < count; ++i) {
        Knot* other = knots[random() % count];
        int* cells[] = {nullptr, &other->weight, numbers + random() % 40, d_numbers + random() % 41};
        Knot knot{other, static_cast<int>(random()), random() % 2 ? knots[random() % count] : nullptr,
                  cells[random() % 4]};
        cudaMemcpy(knots[i], &knot, sizeof knot, cudaMemcpyDefault);
    }
    weigh<<<1, 1>>>(knots[random() % count]);
    cudaDeviceSynchronize();
    for (int i = 0; i < count; i += 1 + random() % 3) {
        if (kinds[i] == 0) std::free(knots[i]);
        if (kinds[i] == 1 || kinds[i] == 2) cudaFree(knots[i]);
        if (kinds[i] == 3) cudaFreeHost(knots[i]);
    }
}

int main(int, char** argv) {
    if (argv[1] == std::string("nesting")) nesting();
    if (argv[1] == std::string("owners")) owners();
    if (argv[1] == std::string("list")) list(50, false);
    if (argv[1] == std::string("cycle")) list(3, true);
    if (argv[1] == std::string("table")) table();
    if (argv[1] == std::string("million")) million();
    if (argv[1] == std::string("names")) names();
    if (argv[1] == std::string("stack")) descend(nullptr, 0);
    if (argv[1] == std::string("states")) states();
    if (argv[1] == std::string("matrix")) matrix();
    if (argv[1] == std::string("shapes")) shapes();
    if (argv[1] == std::string("crowded")) crowded();
    if (std::atoi(argv[1]) > 0) random_graph(std::atoi(argv[1]));
}
