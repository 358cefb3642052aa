// fails: The results are right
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

    int *d_marks, *d_totals;
    cudaMalloc(&d_marks, 3 * bytes);
    cudaMalloc(&d_totals, bytes);
    for (int i = 0; i < pupils; ++i)
        cudaMemcpy(d_marks + 3 * i, &exam.marks[i], 3 * sizeof(int), cudaMemcpyHostToDevice);
    weight<<<(pupils + 63) / 64, 64>>>(d_marks, d_totals, pupils);
    cudaMemcpy(exam.totals.data(), d_totals, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_marks);
    cudaFree(d_totals);
}
