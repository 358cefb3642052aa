// fails: The results are right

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
    if (sim.count == 0) return;
    size_t bytes = sim.count * sizeof(Particle);
    Particle* narrowed = new Particle[sim.count];
    for (int i = 0; i < sim.count; ++i) {
        const Ball& b = sim.balls[i];
        narrowed[i] = {float(b.x), float(b.y), float(b.vx), float(b.vy)};
    }
    World staged{sim.count, nullptr, float(sim.gravity),
                 float(sim.springiness), float(sim.seconds), sim.bounces};
    World* d_world;
    cudaMalloc(&staged.particles, bytes);
    cudaMalloc(&d_world, sizeof(World));
    cudaEvent_t sent, moved;
    cudaEventCreate(&sent);
    cudaEventCreate(&moved);

    cudaMemcpyAsync(staged.particles, narrowed, bytes,
                    cudaMemcpyHostToDevice, copies);
    cudaMemcpyAsync(d_world, &staged, sizeof(World),
                    cudaMemcpyHostToDevice, copies);
    cudaEventRecord(sent, copies);

    cudaStreamWaitEvent(work, sent);
    for (int step = 0; step < steps; ++step)
        advance<<<(sim.count + 63) / 64, 64, 0, work>>>(d_world);
    cudaEventRecord(moved, work);

    cudaStreamWaitEvent(copies, moved);
    cudaMemcpyAsync(narrowed, staged.particles, bytes,
                    cudaMemcpyDeviceToHost, copies);
    cudaStreamSynchronize(copies);
    for (int i = 0; i < sim.count; ++i) {
        const Particle& p = narrowed[i];
        sim.balls[i] = {p.x, p.y, p.vx, p.vy};
    }

    cudaEventDestroy(moved);
    cudaEventDestroy(sent);
    cudaFree(d_world);
    cudaFree(staged.particles);
    delete[] narrowed;
}
