// Small mistakes whose explanations are pinned in wording_test.cpp. The argument picks one; a comment tags its cause.
#include <cstddef>
#include <cstring>
#include <vector>

constexpr auto H2D = cudaMemcpyHostToDevice;
constexpr auto D2H = cudaMemcpyDeviceToHost;

struct Span { int count; float* items; };
struct Node { int value; Node* next; };
struct Pair { int left, right; };
using Function = int (*)(int);
struct Chain { Function first; int operand; };

__host__ __device__ int twice(int value) { return 2 * value; }
__device__ Pair tally;
__device__ Function device_twice = twice;
__constant__ Span table;

__global__ void walk(const Node* node, int* out) {
    for (; node != nullptr; node = node->next) *out += node->value;
}
__global__ void count() { tally.left = 3; }
__global__ void apply(Chain given, int* out) { *out = given.first(given.operand); }
__global__ void fill(Pair* pairs) { pairs[threadIdx.x] = {1, 2}; }
__global__ void fill_numbers(int* numbers) { numbers[threadIdx.x] = 1; }
__global__ void grow(Span* span) { span->items = new float[3]; }
__global__ void shrink(Span* span) { delete[] span->items; }
__global__ void peek(int* out) { *out = table.items[0]; }
__global__ void index_twice(int** rows) { rows[0][0] = 1; }
__global__ void load(const float4* quad, int* out) { *out = (*quad).x; }
template <class Work>
__global__ void each(Work work) { work(); }

struct Scaler {
    int factor;
    void scale(int* out) { each<<<1, 1>>>([=] __device__() { *out *= factor; }); }  // this
};

int* d_out;
Span* d_span;

void member_offset(std::size_t offset) {
    float* items = nullptr;
    cudaMemcpy(d_span + offset, &items, sizeof items, H2D);  // offset
}

void next_member() {
    int number = 1;
    cudaMemcpy(d_span + 1, &number, sizeof(int), H2D);  // next-member
}

void starts_outside() {
    short small = 1;
    cudaMemcpy(d_out + 5, &small, sizeof(short), H2D);  // starts-outside
}

void list(bool translates) {
    Node nodes[3] = {{1, nullptr}, {2, nullptr}, {3, nullptr}}, *d_nodes;
    cudaMalloc(&d_nodes, sizeof nodes);
    nodes[0].next = &nodes[2];
    for (int i = 0; translates && i < 3; ++i)
        nodes[i].next = d_nodes + (nodes[i].next - nodes);  // translated-null
    cudaMemcpy(d_nodes, nodes, sizeof nodes, H2D);  // list
    walk<<<1, 1>>>(d_nodes, d_out);
}

void stand_in() {
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    Pair seen = tally;  // stand-in
}

void function(bool reads_stand_in) {
    Chain chain{nullptr, 21};
    if (reads_stand_in)
        chain.first = device_twice;  // null-from-stand-in
    else
        chain.first = twice;  // function
    apply<<<1, 1>>>(chain, d_out);
}

void nested_vectors() {
    std::vector<std::vector<int>> rows(2, std::vector<int>(2));
    cudaMemcpy(d_out, rows.data(), 4 * sizeof(int), H2D);  // nested-vectors
}

void fetch_first_struct() {
    Pair pairs[4], *d_pairs;
    cudaMalloc(&d_pairs, sizeof pairs);
    fill<<<1, 4>>>(d_pairs);
    cudaMemcpy(pairs, d_pairs, sizeof(Pair), D2H);  // first-struct
    cudaFree(d_pairs);
}

void fetch_first_number() {
    int numbers[4];
    fill_numbers<<<1, 4>>>(d_out);
    cudaMemcpy(numbers, d_out, sizeof(int), D2H);
}

void host_copy(std::size_t bytes) {
    int numbers[4];
    std::memcpy(numbers, d_out, bytes);  // memcpy
}

void derived_pointer() {
    int* last = d_out + 3;
    int value = *last;  // derived
}

void refused() {
    dim3 grid(1, 0, 0);  // grid
    fill_numbers<<<grid, 4>>>(d_out);
    cudaGetLastError();
}

void device_heap(bool frees_on_host) {
    Span span;
    grow<<<1, 1>>>(d_span);
    cudaMemcpy(&span, d_span, sizeof span, D2H);
    if (frees_on_host) cudaFree(span.items);  // kernel-new
    shrink<<<1, 1>>>(d_span);
}

void constant_member() {
    float items[2] = {1, 2};
    Span span{2, items};
    cudaMemcpyToSymbol(table, &span, sizeof span);  // constant-member
    peek<<<1, 1>>>(d_out);
}

void carved() {
    char* d_block;
    cudaMalloc(&d_block, 35);
    float4* d_quads = (float4*)(d_block + 3);  // carved
    load<<<1, 1>>>(d_quads, d_out);
}

void plain() {
    int number = 4;
    Span span;
    span.count = number;
    cudaMemcpy(d_span, &span, sizeof span, H2D);
}

struct Borrower { const int& amount; };
__global__ void borrow(Borrower borrower, int* out) { *out = borrower.amount; }
void reference_member() {
    int amount = 3;
    Borrower borrower{amount};  // reference-member
    borrow<<<1, 1>>>(borrower, d_out);
}

void rows_as_one_block() {
    std::vector<std::vector<int>> rows(2, std::vector<int>(2, 1));
    cudaMemcpy(d_out, rows[0].data(), 4 * sizeof(int), cudaMemcpyHostToDevice);  // rows-as-one
}

int main(int, char** argv) {
    const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
    cudaMalloc(&d_out, 4 * sizeof(int));
    cudaMemset(d_out, 0, 4 * sizeof(int));
    cudaMalloc(&d_span, sizeof(Span));
    if (is("offset")) member_offset(offsetof(Span, items));
    if (is("next-member")) next_member();
    if (is("starts-outside")) starts_outside();
    if (is("list") || is("translated-null")) list(is("translated-null"));
    if (is("stand-in")) stand_in();
    if (is("function") || is("null-from-stand-in")) function(is("null-from-stand-in"));
    if (is("this")) Scaler{2}.scale(d_out);
    if (is("string")) cudaMemcpyToSymbol("table", d_span, sizeof(Span), 0, cudaMemcpyDefault);  // string
    if (is("nested-vectors")) nested_vectors();
    if (is("first-struct")) fetch_first_struct();
    if (is("first-number")) fetch_first_number();
    if (is("memcpy")) host_copy(4 * sizeof(int));
    if (is("derived")) derived_pointer();
    if (is("grid")) refused();
    if (is("kernel-new") || is("heap")) device_heap(is("kernel-new"));
    if (is("constant-member")) constant_member();
    if (is("flat-as-rows")) index_twice<<<1, 1>>>((int**)d_out);  // flat-as-rows
    if (is("carved")) carved();
    if (is("reference-member")) reference_member();
    if (is("rows-as-one")) rows_as_one_block();
    if (is("plain")) plain();
    cudaDeviceSynchronize();
    cudaFree(d_span);
    cudaFree(d_out);
}
