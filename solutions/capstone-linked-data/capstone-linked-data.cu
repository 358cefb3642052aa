// A long walk is a linked list of places to rest. Where two are too far
// apart, the kernel adds more between them, with new.
// Keep the kernel and the functions' parameters as they are. You may add
// kernels, and members at the end of Rest. The functions are called in
// the order in which they appear. An empty list is a null pointer.

struct Rest {
    int   metres;  // from the start
    Rest* next;
};

__global__ void add_rests(Rest* rest, int longest) {
    while (rest && rest->next) {
        int gap = rest->next->metres - rest->metres;
        if (gap > longest)
            rest->next = new Rest{rest->metres + gap / 2, rest->next};
        else
            rest = rest->next;
    }
}

__global__ void build(Rest** first, const int* metres, int count) {
    *first = nullptr;
    for (int i = count - 1; i >= 0; --i) *first = new Rest{metres[i], *first};
}

__global__ void count_rests(const Rest* rest, int* count) {
    for (*count = 0; rest; rest = rest->next) ++*count;
}

__global__ void flatten(const Rest* rest, int* metres) {
    for (; rest; rest = rest->next) *metres++ = rest->metres;
}

__global__ void discard(Rest* rest) {
    while (rest) {
        Rest* next = rest->next;
        delete rest;
        rest = next;
    }
}

// Returns the first node of a copy on the device. The host's nodes each
// came from their own new, and stay as they are.
Rest* upload(const Rest* first) {
    int count = 0;
    for (const Rest* r = first; r; r = r->next) ++count;
    int* metres = new int[count];
    for (int i = 0; first; first = first->next) metres[i++] = first->metres;

    int* d_metres;
    Rest *d_first, **d_answer;
    cudaMalloc(&d_metres, count * sizeof(int));
    cudaMalloc(&d_answer, sizeof(Rest*));
    cudaMemcpy(d_metres, metres, count * sizeof(int), cudaMemcpyHostToDevice);
    build<<<1, 1>>>(d_answer, d_metres, count);
    cudaMemcpy(&d_first, d_answer, sizeof(Rest*), cudaMemcpyDeviceToHost);

    cudaFree(d_answer);
    cudaFree(d_metres);
    delete[] metres;
    return d_first;
}

// This one is finished.
void plan(Rest* d_first, int longest) {
    add_rests<<<1, 1>>>(d_first, longest);
}

// Returns the device's list as a new one on the host. The caller will
// delete each node.
Rest* download(const Rest* d_first) {
    int count, *d_count;
    cudaMalloc(&d_count, sizeof(int));
    count_rests<<<1, 1>>>(d_first, d_count);
    cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_count);

    int *metres = new int[count], *d_metres;
    cudaMalloc(&d_metres, count * sizeof(int));
    flatten<<<1, 1>>>(d_first, d_metres);
    cudaMemcpy(metres, d_metres, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_metres);

    Rest* first = nullptr;
    for (int i = count - 1; i >= 0; --i) first = new Rest{metres[i], first};
    delete[] metres;
    return first;
}

// Frees every node on the device, whoever allocated it.
void release(Rest* d_first) {
    discard<<<1, 1>>>(d_first);
    cudaDeviceSynchronize();
}
