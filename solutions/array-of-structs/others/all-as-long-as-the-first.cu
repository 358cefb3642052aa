// fails: The results are right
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

    size_t bytes = menu->ingredients * sizeof(int);
    Recipe* staged = new Recipe[count];
    for (int i = 0; i < count; ++i) {
        staged[i] = menu[i];
        cudaMalloc(&staged[i].grams, bytes);
        cudaMemcpy(staged[i].grams, menu[i].grams, bytes,
                   cudaMemcpyHostToDevice);
    }

    Recipe* d_menu;
    cudaMalloc(&d_menu, count * sizeof(Recipe));
    cudaMemcpy(d_menu, staged, count * sizeof(Recipe),
               cudaMemcpyHostToDevice);

    multiply<<<count, 32>>>(d_menu);

    for (int i = 0; i < count; ++i) {
        cudaMemcpy(menu[i].grams, staged[i].grams, bytes,
                   cudaMemcpyDeviceToHost);
        cudaFree(staged[i].grams);
    }
    delete[] staged;
    cudaFree(d_menu);
}
