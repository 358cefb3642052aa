#pragma once
#include <cstddef>

struct Managed {
    static void* operator new(std::size_t bytes) {
        void* p = nullptr;
        cudaMallocManaged(&p, bytes);
        return p;
    }
    static void operator delete(void* p) { cudaFree(p); }
};
