// fails: The results are right
struct Track { int bounces; int* heights; };

__global__ void drop(const int* starts, Track* tracks) {
    int height = starts[threadIdx.x], n = 0;
    for (int h = height * 2 / 5; h >= 2000; h = h * 2 / 5) ++n;
    int* heights = new int[n];
    for (int i = 0; i < n; ++i) heights[i] = height = height * 2 / 5;
    tracks[threadIdx.x] = {n, heights};
}

__global__ void discard(Track* tracks) { delete[] tracks[threadIdx.x].heights; }

// Puts every rebound in `heights`, ball after ball, and returns how
// many there are. There are at most 32 balls, and each rebounds.
int record(const int* starts, int balls, int* heights) {
    if (balls == 0) return 0;
    int* d_starts;
    Track *d_tracks, *tracks = new Track[balls];
    cudaMalloc(&d_starts, balls * sizeof(int));
    cudaMalloc(&d_tracks, balls * sizeof(Track));
    cudaMemcpy(d_starts, starts, balls * sizeof(int), cudaMemcpyHostToDevice);

    drop<<<1, balls>>>(d_starts, d_tracks);
    cudaMemcpy(tracks, d_tracks, balls * sizeof(Track), cudaMemcpyDeviceToHost);

    int total = 0;
    for (int b = 0; b < balls; ++b) {
        size_t bytes = tracks[b].bounces * sizeof(int);
        int* d_buffer;
        cudaMalloc(&d_buffer, bytes);
        cudaMemcpy(d_buffer, tracks[b].heights, bytes, cudaMemcpyDeviceToDevice);
        cudaMemcpy(heights + total, d_buffer, bytes, cudaMemcpyDeviceToHost);
        cudaFree(d_buffer);
        total += tracks[b].bounces;
    }
    discard<<<1, balls>>>(d_tracks);

    delete[] tracks;
    cudaFree(d_tracks);
    cudaFree(d_starts);
    return total;
}
