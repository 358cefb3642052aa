// A walk is a row of stages, each with a length and a climb in
// metres. A metre of climb is as tiring as eight on the flat, so
// a stage's effort is length + 8 * climb.
//
// Keep the names, parameters and return types of these functions.
// Pointers that start with d_ are device pointers. Any count may
// be 0, which is not an error.

// Write your kernel here.

// Makes a device copy of `count` host values, and leaves its address
// in the caller's pointer.
void upload(int** d_copy, const int* values, int count) {
}

// Replaces each length with the stage's effort, using a kernel with
// `threads` threads in a block. Returns an error if the launch is
// refused or the kernel fails.
cudaError_t add_climb(int* d_lengths, const int* d_climbs,
                      int count, int threads) {
    return cudaSuccess;
}

// Returns one element of a device array.
int fetch(const int* d_values, int index) {
    return 0;
}

// Copies a device array to the host, and frees it.
void take_back(int* values, int* d_values, int count) {
}
