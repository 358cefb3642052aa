// An exam board marks on the device. Each candidate sat the first few
// papers of one syllabus, which gives each paper a weight.
// Keep the structs, the kernel and the functions' parameters as they
// are. The functions are called in the order in which they appear.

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
    return nullptr;
}

// Changes the allowance of the device's Exam, and nothing else.
void set_allowance(Exam* d_exam, int allowance) {
}

// This one is finished.
void mark(Exam* d_exam) {
    if (d_exam) weigh<<<1, 32>>>(d_exam);
}

// Brings the marks, the totals and the best into the Exam that was
// uploaded. Its pointers must still lead to the host's own arrays.
void download(const Exam* d_exam, Exam& exam) {
}

// Frees all that upload() allocated.
void release(Exam* d_exam) {
}
