// fails: The results are right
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
    Rest *first = nullptr, **end = &first;
    while (d_first) {
        Rest fetched{};
        cudaMemcpy(&fetched, d_first, sizeof(Rest), cudaMemcpyDeviceToHost);
        *end = new Rest{fetched.metres, nullptr};
        end = &(*end)->next;
        d_first = fetched.next;
    }
    return first;
}

// Frees every node on the device, whoever allocated it.
void release(Rest* d_first) {
    discard<<<1, 1>>>(d_first);
    cudaDeviceSynchronize();
}
