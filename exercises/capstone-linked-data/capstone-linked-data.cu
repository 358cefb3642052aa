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

// Returns the first node of a copy on the device. The host's nodes each
// came from their own new, and stay as they are.
Rest* upload(const Rest* first) {
    return nullptr;
}

// This one is finished.
void plan(Rest* d_first, int longest) {
    add_rests<<<1, 1>>>(d_first, longest);
}

// Returns the device's list as a new one on the host. The caller will
// delete each node.
Rest* download(const Rest* d_first) {
    return nullptr;
}

// Frees every node on the device, whoever allocated it.
void release(Rest* d_first) {
}
