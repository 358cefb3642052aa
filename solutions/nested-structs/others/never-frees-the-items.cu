// fails: All device memory is freed
struct Item  { int cents; int quantity; };
struct Order { int postage; int count; Item* items; };
struct Day   { int count; Order* orders; };

__global__ void add_up(const Day* day, int* totals) {
    const Order& order = day->orders[threadIdx.x];
    int total = order.postage;
    for (int i = 0; i < order.count; ++i)
        total += order.items[i].cents * order.items[i].quantity;
    totals[threadIdx.x] = total;
}

void bill(const Day& day, int* totals) {
    if (day.count == 0) return;

    Order* orders = new Order[day.count];
    for (int i = 0; i < day.count; ++i) {
        size_t bytes = day.orders[i].count * sizeof(Item);
        orders[i] = day.orders[i];
        cudaMalloc(&orders[i].items, bytes);
        cudaMemcpy(orders[i].items, day.orders[i].items, bytes,
                   cudaMemcpyHostToDevice);
    }

    Day staged = day;
    cudaMalloc(&staged.orders, day.count * sizeof(Order));
    cudaMemcpy(staged.orders, orders, day.count * sizeof(Order),
               cudaMemcpyHostToDevice);

    Day* d_day;
    int* d_totals;
    cudaMalloc(&d_day, sizeof(Day));
    cudaMalloc(&d_totals, day.count * sizeof(int));
    cudaMemcpy(d_day, &staged, sizeof(Day), cudaMemcpyHostToDevice);

    add_up<<<1, day.count>>>(d_day, d_totals);
    cudaMemcpy(totals, d_totals, day.count * sizeof(int),
               cudaMemcpyDeviceToHost);

    cudaFree(d_totals);
    cudaFree(d_day);
    cudaFree(staged.orders);
    delete[] orders;
}
