// Each pupil sits three papers, which count for 20, 30 and 50 per cent.
// Keep the members of Exam, and the signature of add_up().
#include <vector>

struct Exam {
    std::vector<std::vector<int>> marks;   // three for each pupil
    std::vector<int>              totals;  // one each, in hundredths
};

__global__ void weight(const int* marks, int* totals, int pupils) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pupils) return;
    const int* row = marks + 3 * i;
    totals[i] = 20 * row[0] + 30 * row[1] + 50 * row[2];
}

void add_up(Exam& exam) {
    int pupils = exam.marks.size();
    exam.totals.resize(pupils);
    if (pupils == 0) return;
    size_t bytes = pupils * sizeof(int);

    std::vector<int> flat;
    for (const std::vector<int>& row : exam.marks)
        flat.insert(flat.end(), row.begin(), row.end());

    int *d_marks, *d_totals;
    cudaMalloc(&d_marks, 3 * bytes);
    cudaMalloc(&d_totals, bytes);
    cudaMemcpy(d_marks, flat.data(), 3 * bytes, cudaMemcpyHostToDevice);
    weight<<<(pupils + 63) / 64, 64>>>(d_marks, d_totals, pupils);
    cudaMemcpy(exam.totals.data(), d_totals, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_marks);
    cudaFree(d_totals);
}
