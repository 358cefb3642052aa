// passes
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

template <class T>
T* device_array(int count) {
    T* array;
    cudaMalloc(&array, count * sizeof(T));
    return array;
}

template <class T>
void copy_array(T* to, const T* from, int count) {
    cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault);
}

void estimate(const Room* rooms, Areas* areas, int count) {
    if (count == 0) return;
    Room* d_rooms = device_array<Room>(count);
    Areas* d_areas = device_array<Areas>(count);
    copy_array(d_rooms, rooms, count);
    size_up<<<(count + 31) / 32, 32>>>(d_rooms, d_areas, count);
    copy_array(areas, d_areas, count);
    cudaFree(d_rooms);
    cudaFree(d_areas);
}
