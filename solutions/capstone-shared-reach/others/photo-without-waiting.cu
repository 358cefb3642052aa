// fails: The run has no mistakes
struct Regatta {
    int  boats;      // at least 1
    int* speeds;     // managed; centimetres a second
    int* positions;  // managed; centimetres from the start
    int* photo;      // pinned; the positions at the last photo
};

__global__ void advance(Regatta* race, int seconds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < race->boats)
        race->positions[i] += race->speeds[i] * seconds;
}

// Returns a Regatta in managed memory, with its three arrays of
// `boats` elements. The caller fills in speeds and positions.
Regatta* start_race(int boats) {
    size_t bytes = boats * sizeof(int);
    Regatta* race;
    cudaMallocManaged(&race, sizeof(Regatta));
    race->boats = boats;
    cudaMallocManaged(&race->speeds, bytes);
    cudaMallocManaged(&race->positions, bytes);
    cudaMallocHost(&race->photo, bytes);
    return race;
}

// Moves every boat on by its speed times `seconds`, in a kernel.
void sail(Regatta* race, int seconds) {
    advance<<<(race->boats + 63) / 64, 64>>>(race, seconds);
    cudaDeviceSynchronize();
}

// Copies the positions to photo.
void take_photo(Regatta* race) {
    cudaMemcpyAsync(race->photo, race->positions,
                    race->boats * sizeof(int), cudaMemcpyDefault);
}

// Releases everything.
void end_race(Regatta* race) {
    cudaFree(race->speeds);
    cudaFree(race->positions);
    cudaFreeHost(race->photo);
    cudaFree(race);
}
