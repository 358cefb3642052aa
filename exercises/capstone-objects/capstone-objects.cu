// An Image keeps its pixels on the device, and is edited there.
// Keep the filters' constructors, and Image's public functions.
// You may add to any of the classes.
#include <vector>

enum class Kind { brighten, amplify };

struct Filter {
    int amount;
    __host__ __device__ explicit Filter(int a) : amount(a) {}
    __host__ __device__ virtual Kind kind() const = 0;
    __host__ __device__ virtual int on(int pixel) const = 0;
};

struct Brighten : Filter {
    __host__ __device__ explicit Brighten(int a) : Filter(a) {}
    __host__ __device__ Kind kind() const override { return Kind::brighten; }
    __host__ __device__ int on(int pixel) const override { return pixel + amount; }
};

struct Amplify : Filter {
    __host__ __device__ explicit Amplify(int a) : Filter(a) {}
    __host__ __device__ Kind kind() const override { return Kind::amplify; }
    __host__ __device__ int on(int pixel) const override { return pixel * amount; }
};

// Calls work(i) for each i below count. Use it if you like.
template <class Work>
__global__ void each(int count, Work work) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) work(i);
}

class Image {
public:
    // The pixels come row after row. There may be none.
    Image(const std::vector<int>& pixels, int width) {
    }

    // Editing a copy leaves the original as it was.
    Image(const Image& other) {
    }

    Image& operator=(const Image&) = delete;

    ~Image() {
    }

    // Replaces each pixel with what the filter makes of it.
    void apply(const Filter& filter) {
    }

    // Adds step times its column to each pixel. The first column is 0.
    void shade(int step) {
    }

    std::vector<int> pixels() const {
        return {};
    }
};
