// estimate() works out the carpet and wallpaper for every room.
// Keep both structs, and the name and parameters of estimate().

struct Room {
    int length, width, height;  // centimetres
};

struct Areas {
    int floor, walls;
};

__global__ void size_up(const Room* rooms, Areas* areas, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    Room room = rooms[i];
    areas[i].floor = room.length * room.width;
    areas[i].walls = 2 * (room.length + room.width) * room.height;
}

void estimate(const Room* rooms, Areas* areas, int count) {
    if (count == 0) return;

    Room* d_rooms;
    Areas* d_areas;
    cudaMalloc(&d_rooms, sizeof(Room));
    cudaMalloc(&d_areas, count);
    cudaMemcpy(d_rooms, rooms, count * sizeof(Room),
               cudaMemcpyHostToDevice);

    size_up<<<(count + 31) / 32, 32>>>(d_rooms, d_areas, count);

    cudaMemcpy(areas, d_areas, count, cudaMemcpyDeviceToHost);
    cudaFree(d_rooms);
    cudaFree(d_areas);
}
