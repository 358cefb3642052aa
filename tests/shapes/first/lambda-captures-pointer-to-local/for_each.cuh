#pragma once

template <class F>
__global__ void for_each_kernel(int n, F body) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) body(i);
}

template <class F>
void for_each_index(int n, F body) {
    for_each_kernel<<<(n + 31) / 32, 32>>>(n, body);
}
