// passes
#include <vector>

struct Recipe {
    int  portions;
    int  ingredients;
    int* grams;  // `ingredients` of them; the results go here
};

// One block for each recipe.
__global__ void multiply(Recipe* recipes) {
    Recipe r = recipes[blockIdx.x];
    for (int i = threadIdx.x; i < r.ingredients; i += blockDim.x)
        r.grams[i] *= r.portions;
}

void scale_up(Recipe* menu, int count) {
    if (count == 0) return;

    std::vector<int> pool;
    for (int i = 0; i < count; ++i)
        pool.insert(pool.end(), menu[i].grams, menu[i].grams + menu[i].ingredients);
    int* d_pool;
    cudaMalloc(&d_pool, pool.size() * sizeof(int));
    cudaMemcpy(d_pool, pool.data(), pool.size() * sizeof(int), cudaMemcpyHostToDevice);

    std::vector<Recipe> staged(menu, menu + count);
    int* next = d_pool;
    for (Recipe& recipe : staged) {
        recipe.grams = next;
        next += recipe.ingredients;
    }

    Recipe* d_menu;
    cudaMalloc(&d_menu, count * sizeof(Recipe));
    cudaMemcpy(d_menu, staged.data(), count * sizeof(Recipe),
               cudaMemcpyHostToDevice);

    multiply<<<count, 32>>>(d_menu);

    for (int i = 0; i < count; ++i)
        cudaMemcpy(menu[i].grams, staged[i].grams, menu[i].ingredients * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_pool);
    cudaFree(d_menu);
}
