// fails: The run has no mistakes

struct Shop { float x, y, load; };

constexpr int tile_size = 64;

__global__ void add_costs(const Shop* shops, int count, float* costs) {
    __shared__ Shop tile[tile_size];
    int i = blockIdx.x * tile_size + threadIdx.x;
    Shop here = shops[min(i, count - 1)];
    float cost = 0;

    for (int start = 0; start < count; start += tile_size) {
        int filled = min(tile_size, count - start);
        if (threadIdx.x < filled)
            tile[threadIdx.x] = shops[start + threadIdx.x];
        __syncthreads();

        for (int k = 0; k < filled; ++k) {
            Shop there = tile[k];
            cost += there.load * (fabsf(there.x - here.x) +
                                  fabsf(there.y - here.y));
        }
    }
    if (i < count) costs[i] = cost;
}

void cost_sites(const Shop* shops, int count, float* costs) {
    if (count == 0) return;
    Shop* d_shops;
    float* d_costs;
    cudaMalloc(&d_shops, count * sizeof(Shop));
    cudaMalloc(&d_costs, count * sizeof(float));
    cudaMemcpy(d_shops, shops, count * sizeof(Shop),
               cudaMemcpyHostToDevice);

    int blocks = (count + tile_size - 1) / tile_size;
    add_costs<<<blocks, tile_size>>>(d_shops, count, d_costs);

    cudaMemcpy(costs, d_costs, count * sizeof(float),
               cudaMemcpyDeviceToHost);
    cudaFree(d_costs);
    cudaFree(d_shops);
}
