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

    Recipe* staged = new Recipe[count];
    for (int i = 0; i < count; ++i) {
        size_t bytes = menu[i].ingredients * sizeof(int);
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

    cudaMemcpy(staged, d_menu, count * sizeof(Recipe), cudaMemcpyDeviceToHost);
    for (int i = 0; i < count; ++i) cudaFree(staged[i].grams);
    delete[] staged;
    cudaFree(d_menu);
}
