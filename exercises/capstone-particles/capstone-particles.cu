// Balls fall and bounce. The caller keeps them as doubles, and the device
// works in floats. Keep the structs, the kernel and the signature of
// simulate().

struct Ball { double x, y, vx, vy; };

struct Simulation {
    int    count;
    Ball*  balls;    // `count` of them; the results go here
    double gravity;
    double springiness;
    double seconds;  // of one step
    int    bounces;  // so far; the kernel's are to be added to it
};

struct Particle { float x, y, vx, vy; };

struct World {
    int       count;
    Particle* particles;
    float     gravity;
    float     springiness;
    float     seconds;
    int       bounces;
};

// One step.
__global__ void advance(World* world) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= world->count) return;
    Particle p = world->particles[i];
    p.vy -= world->gravity * world->seconds;
    p.x += p.vx * world->seconds;
    p.y += p.vy * world->seconds;
    if (p.y < 0) {
        p.y = -p.y;
        p.vy *= -world->springiness;
        atomicAdd(&world->bounces, 1);
    }
    world->particles[i] = p;
}

// Takes so many steps. Use `copies` for the copies and `work` for the
// kernels. Neither stream waits for the other, or for the default one.
void simulate(Simulation& sim, int steps,
              cudaStream_t copies, cudaStream_t work) {
}
