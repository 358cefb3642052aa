// passes
#include <vector>

struct Rest {
    int   metres;  // from the start
    Rest* next;
    bool  uploaded;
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

__global__ void count_rests(const Rest* rest, int* count) {
    for (*count = 0; rest; rest = rest->next) ++*count;
}

__global__ void flatten(const Rest* rest, int* metres) {
    for (; rest; rest = rest->next) *metres++ = rest->metres;
}

__global__ void discard(Rest* rest) {
    while (rest) {
        Rest* next = rest->next;
        if (!rest->uploaded) delete rest;
        rest = next;
    }
}

// Returns the first node of a copy on the device. The host's nodes each
// came from their own new, and stay as they are.
Rest* upload(const Rest* first) {
    std::vector<Rest> staged;
    for (; first; first = first->next) staged.push_back({first->metres, nullptr, true});
    if (staged.empty()) return nullptr;

    Rest* d_rests;
    cudaMalloc(&d_rests, staged.size() * sizeof(Rest));
    for (size_t i = 1; i < staged.size(); ++i) staged[i - 1].next = d_rests + i;
    cudaMemcpy(d_rests, staged.data(), staged.size() * sizeof(Rest), cudaMemcpyHostToDevice);
    return d_rests;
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
    cudaFree(d_first);
}
