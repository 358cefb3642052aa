// fails: The results are right
struct __align__(16) Box {
    int left, top, right, bottom;
};

__global__ void scale(const char* zooms, Box* boxes, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    Box b = boxes[i];
    int z = zooms[i];
    boxes[i] = Box{b.left * z, b.top * z, b.right * z, b.bottom * z};
}

void enlarge(const char* zooms, Box* boxes, int count) {
    if (count == 0) return;
    size_t box_bytes = count * sizeof(Box);

    size_t step = alignof(Box);
    size_t offset = (count + step - 1) / step * step;

    // Allocating is slow, so one block holds both arrays.
    char* d_block;
    cudaMalloc(&d_block, count + box_bytes);
    char* d_zooms = d_block;
    Box* d_boxes = (Box*)(d_block + offset);

    cudaMemcpy(d_zooms, zooms, count, cudaMemcpyHostToDevice);
    cudaMemcpy(d_boxes, boxes, box_bytes, cudaMemcpyHostToDevice);
    scale<<<(count + 63) / 64, 64>>>(d_zooms, d_boxes, count);
    cudaMemcpy(boxes, d_boxes, box_bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_block);
}
