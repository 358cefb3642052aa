// A canteen's recipes, each with its own ingredients (perhaps none).
// scale_up() turns grams for one portion into grams for all of them.
// Keep the struct as it is, and the parameters of scale_up().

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

    Recipe* d_menu;
    cudaMalloc(&d_menu, count * sizeof(Recipe));
    cudaMemcpy(d_menu, menu, count * sizeof(Recipe),
               cudaMemcpyHostToDevice);

    multiply<<<count, 32>>>(d_menu);
    cudaDeviceSynchronize();

    cudaFree(d_menu);
}
