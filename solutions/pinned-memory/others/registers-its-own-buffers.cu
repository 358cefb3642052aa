// passes
struct Sonar {
    int  beams;   // at least 1
    int* delays;  // milliseconds
    int* depths;  // centimetres
    int* work;
};

__global__ void to_depth(int* work, int beams) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < beams) work[i] *= 75;
}

Sonar* open_sonar(int beams) {
    size_t bytes = beams * sizeof(int);
    Sonar* sonar = new Sonar{beams};
    sonar->delays = new int[2 * beams];
    sonar->depths = sonar->delays + beams;
    cudaHostRegister(sonar->delays, 2 * bytes, cudaHostRegisterDefault);
    cudaMalloc(&sonar->work, bytes);
    return sonar;
}

void ping(Sonar* s) {
    size_t bytes = s->beams * sizeof(int);
    cudaMemcpyAsync(s->work, s->delays, bytes, cudaMemcpyDefault);
    to_depth<<<(s->beams + 63) / 64, 64>>>(s->work, s->beams);
    cudaMemcpyAsync(s->depths, s->work, bytes, cudaMemcpyDefault);
    cudaDeviceSynchronize();
}

void close_sonar(Sonar* sonar) {
    cudaHostUnregister(sonar->delays);
    cudaFree(sonar->work);
    delete[] sonar->delays;
    delete sonar;
}
