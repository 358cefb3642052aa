// passes
#include <vector>

struct Item  { int cents; int quantity; };
struct Order { int postage; int count; Item* items; };
struct Day   { int count; Order* orders; };
struct Range { int postage; int first; int end; };

__global__ void add_up(const Range* ranges, const Item* items, int* totals) {
    Range range = ranges[threadIdx.x];
    int total = range.postage;
    for (int i = range.first; i < range.end; ++i) total += items[i].cents * items[i].quantity;
    totals[threadIdx.x] = total;
}

template <class T>
T* upload(const std::vector<T>& values) {
    T* d_values;
    cudaMalloc(&d_values, values.size() * sizeof(T));
    cudaMemcpy(d_values, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return d_values;
}

void bill(const Day& day, int* totals) {
    if (day.count == 0) return;

    std::vector<Range> ranges;
    std::vector<Item> items;
    for (int i = 0; i < day.count; ++i) {
        const Order& order = day.orders[i];
        int first = items.size();
        items.insert(items.end(), order.items, order.items + order.count);
        ranges.push_back({order.postage, first, first + order.count});
    }
    Range* d_ranges = upload(ranges);
    Item* d_items = upload(items);
    int* d_totals;
    cudaMalloc(&d_totals, day.count * sizeof(int));

    add_up<<<1, day.count>>>(d_ranges, d_items, d_totals);
    cudaMemcpy(totals, d_totals, day.count * sizeof(int), cudaMemcpyDeviceToHost);

    cudaFree(d_totals);
    cudaFree(d_items);
    cudaFree(d_ranges);
}
