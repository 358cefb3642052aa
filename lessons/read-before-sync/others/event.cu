#include <cstdio>

struct Lift {
    int kilos[3];  // one for each passenger
    int load;
};

__global__ void weigh(Lift* lift) {
    atomicAdd(&lift->load, lift->kilos[threadIdx.x]);
}

int main() {
    Lift* lift;
    cudaMallocManaged(&lift, sizeof(Lift));
    *lift = Lift{{70, 85, 60}, 0};

    weigh<<<1, 3>>>(lift);
    cudaEvent_t weighed;
    cudaEventCreate(&weighed);
    cudaEventRecord(weighed);
    puts("going up");
    cudaEventSynchronize(weighed);

    int load = lift->load;
    puts(load <= 400 ? "doors closing" : "overloaded");
    cudaEventDestroy(weighed);
    cudaFree(lift);
}
