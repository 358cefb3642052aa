// passes
struct Regatta { int boats; int* speeds; int* positions; int* photo; };
__global__ void advance(Regatta race, int seconds) {
    for (int i = threadIdx.x; i < race.boats; i += blockDim.x) race.positions[i] += race.speeds[i] * seconds;
}
Regatta* start_race(int boats) {
    Regatta* race;
    cudaMallocManaged(&race, sizeof(Regatta) + 2 * boats * sizeof(int));
    int* arrays = (int*)(race + 1);
    int* photo;
    cudaHostAlloc(&photo, boats * sizeof(int), cudaHostAllocDefault);
    *race = Regatta{boats, arrays, arrays + boats, photo};
    return race;
}
void sail(Regatta* race, int seconds) {
    advance<<<1, 32>>>(*race, seconds);
    cudaStreamSynchronize(0);
}
void take_photo(Regatta* race) {
    for (int i = 0; i < race->boats; ++i) race->photo[i] = race->positions[i];
}
void end_race(Regatta* race) {
    cudaFreeHost(race->photo);
    cudaFree(race);
}
