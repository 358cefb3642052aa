// passes
#include <vector>

struct Candidate {
    int  syllabus;  // a row of the weights
    int  sat;       // how many papers; perhaps none
    int* marks;     // `sat` of them; the kernel weights them in place
    int  total;     // result
};

struct Exam {
    int        entered;
    Candidate* candidates;  // `entered` of them; perhaps none
    int        syllabuses;
    int        papers;
    int**      weights;     // `syllabuses` separate rows of `papers`
    int        allowance;   // added to each mark
    int        best;        // result: the highest total
};

__global__ void weigh(Exam* exam) {
    for (int i = threadIdx.x; i < exam->entered; i += blockDim.x) {
        Candidate& c = exam->candidates[i];
        const int* weights = exam->weights[c.syllabus];
        c.total = 0;
        for (int p = 0; p < c.sat; ++p) {
            c.marks[p] = (c.marks[p] + exam->allowance) * weights[p];
            c.total += c.marks[p];
        }
        atomicMax(&exam->best, c.total);
    }
}

// Returns a complete copy on the device. `exam` stays as it is.
Exam* upload(const Exam& exam) {
    size_t bytes = sizeof(Exam) + exam.entered * sizeof(Candidate) + exam.syllabuses * sizeof(int*) +
                   exam.syllabuses * exam.papers * sizeof(int);
    for (int i = 0; i < exam.entered; ++i) bytes += exam.candidates[i].sat * sizeof(int);
    Exam* d_exam;
    cudaMalloc(&d_exam, bytes);

    Exam staged = exam;
    staged.candidates = (Candidate*)(d_exam + 1);
    staged.weights = (int**)(staged.candidates + exam.entered);
    int* next = (int*)(staged.weights + exam.syllabuses);
    auto place = [&](const int* values, int count) {
        cudaMemcpy(next, values, count * sizeof(int), cudaMemcpyHostToDevice);
        next += count;
        return next - count;
    };
    std::vector<Candidate> candidates(exam.candidates, exam.candidates + exam.entered);
    for (Candidate& c : candidates) c.marks = place(c.marks, c.sat);
    std::vector<int*> rows;
    for (int s = 0; s < exam.syllabuses; ++s) rows.push_back(place(exam.weights[s], exam.papers));

    cudaMemcpy(staged.candidates, candidates.data(), exam.entered * sizeof(Candidate), cudaMemcpyHostToDevice);
    cudaMemcpy(staged.weights, rows.data(), exam.syllabuses * sizeof(int*), cudaMemcpyHostToDevice);
    cudaMemcpy(d_exam, &staged, sizeof(Exam), cudaMemcpyHostToDevice);
    return d_exam;
}

// Changes the allowance of the device's Exam, and nothing else.
void set_allowance(Exam* d_exam, int allowance) {
    cudaMemcpy(&d_exam->allowance, &allowance, sizeof(int),
               cudaMemcpyHostToDevice);
}

// This one is finished.
void mark(Exam* d_exam) {
    if (d_exam) weigh<<<1, 32>>>(d_exam);
}

// Brings the marks, the totals and the best into the Exam that was
// uploaded. Its pointers must still lead to the host's own arrays.
void download(const Exam* d_exam, Exam& exam) {
    cudaMemcpy(&exam.best, &d_exam->best, sizeof(int), cudaMemcpyDeviceToHost);
    std::vector<Candidate> candidates(exam.entered);
    cudaMemcpy(candidates.data(), d_exam + 1, exam.entered * sizeof(Candidate), cudaMemcpyDeviceToHost);
    for (int i = 0; i < exam.entered; ++i) {
        exam.candidates[i].total = candidates[i].total;
        cudaMemcpy(exam.candidates[i].marks, candidates[i].marks, candidates[i].sat * sizeof(int),
                   cudaMemcpyDeviceToHost);
    }
}

// Frees all that upload() allocated.
void release(Exam* d_exam) {
    cudaFree(d_exam);
}
