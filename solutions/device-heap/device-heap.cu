// Each ball rebounds to two fifths of its height, until that is less
// than 2,000 mm. Keep the parameters of record(); all else may change.

struct Track { int bounces; int* heights; };

__global__ void drop(const int* starts, Track* tracks) {
    int height = starts[threadIdx.x], n = 0;
    for (int h = height * 2 / 5; h >= 2000; h = h * 2 / 5) ++n;
    int* heights = new int[n];
    for (int i = 0; i < n; ++i) heights[i] = height = height * 2 / 5;
    tracks[threadIdx.x] = {n, heights};
}

__global__ void gather(const Track* tracks, int* all) {
    int first = 0;
    for (int b = 0; b < threadIdx.x; ++b) first += tracks[b].bounces;
    Track track = tracks[threadIdx.x];
    for (int i = 0; i < track.bounces; ++i) all[first + i] = track.heights[i];
    delete[] track.heights;
}

// Puts every rebound in `heights`, ball after ball, and returns how
// many there are. There are at most 32 balls, and each rebounds.
int record(const int* starts, int balls, int* heights) {
    if (balls == 0) return 0;
    int* d_starts;
    Track *d_tracks, *tracks = new Track[balls];
    cudaMalloc(&d_starts, balls * sizeof(int));
    cudaMalloc(&d_tracks, balls * sizeof(Track));
    cudaMemset(d_tracks, 0, balls * sizeof(Track));  // padding too
    cudaMemcpy(d_starts, starts, balls * sizeof(int), cudaMemcpyHostToDevice);

    drop<<<1, balls>>>(d_starts, d_tracks);
    cudaMemcpy(tracks, d_tracks, balls * sizeof(Track), cudaMemcpyDeviceToHost);

    int total = 0;
    for (int b = 0; b < balls; ++b) total += tracks[b].bounces;

    int* d_heights;
    cudaMalloc(&d_heights, total * sizeof(int));
    gather<<<1, balls>>>(d_tracks, d_heights);
    cudaMemcpy(heights, d_heights, total * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_heights);

    delete[] tracks;
    cudaFree(d_tracks);
    cudaFree(d_starts);
    return total;
}
