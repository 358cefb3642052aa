// fails: The run has no mistakes
struct Gradebook {
    int  students;       // at least 1
    int* marks;          // three for each student
    int* grades;         // one for each student
    int  weights[3];
};

__global__ void combine(Gradebook* book) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= book->students) return;
    int sum = 0;
    for (int i = 0; i < 3; ++i)
        sum += book->marks[3 * s + i] * book->weights[i];
    book->grades[s] = sum;
}

Gradebook* open_book(int students, const int* weights) {
    Gradebook* book;
    cudaMallocManaged(&book, sizeof(Gradebook));
    book->students = students;
    cudaMallocManaged(&book->marks, 3 * students * sizeof(int));
    cudaMallocManaged(&book->grades, students * sizeof(int));
    for (int i = 0; i < 3; ++i) book->weights[i] = weights[i];
    return book;
}

void grade(Gradebook* book) {
    combine<<<(book->students + 63) / 64, 64>>>(book);
    cudaDeviceSynchronize();
}

void close_book(Gradebook* book) {
    delete[] book->marks;
    cudaFree(book->grades);
    cudaFree(book);
}
