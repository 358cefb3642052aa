// The kernels of workloads.cu, for Oclgrind. OpenCL buffers cannot hold pointers, so the lists use indices.
kernel void product(global const float* a, global const float* b, global float* c, int n) {
    int row = get_global_id(1), column = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

kernel void stencil(global const float* in, global float* out) {
    local float tile[262];
    int i = get_global_id(0), at = get_local_id(0) + 3;
    tile[at] = in[i + 3];
    if (at < 6) { tile[at - 3] = in[i]; tile[at + 256] = in[i + 259]; }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int offset = -3; offset <= 3; ++offset) sum += tile[at + offset];
    out[i] = sum;
}

kernel void lists(global const int* next, global int* out) {
    int i = get_global_id(0), sum = 0;
    for (int node = i % 64; node < 16384; node = next[node]) sum += next[node + 16384];
    out[i] = sum;
}
