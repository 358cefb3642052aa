// passes
#include <new>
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

struct View { int* data; int count, width; };

__global__ void filter_all(View v, const Filter* filter) {
    for (int i = threadIdx.x; i < v.count; i += blockDim.x) v.data[i] = filter->on(v.data[i]);
}

__global__ void shade_all(View v, int step) {
    for (int i = threadIdx.x; i < v.count; i += blockDim.x) v.data[i] += step * (i % v.width);
}

__global__ void build(Filter* place, Kind kind, int amount) {
    if (kind == Kind::brighten) new (place) Brighten(amount);
    else new (place) Amplify(amount);
}

class Image {
public:
    // The pixels come row after row. There may be none.
    Image(const std::vector<int>& pixels, int width)
        : count_(pixels.size()), width_(width) {
        cudaMalloc(&data_, bytes());
        cudaMemcpy(data_, pixels.data(), bytes(), cudaMemcpyHostToDevice);
    }

    // Editing a copy leaves the original as it was.
    Image(const Image& other) : count_(other.count_), width_(other.width_) {
        cudaMalloc(&data_, bytes());
        cudaMemcpy(data_, other.data_, bytes(), cudaMemcpyDeviceToDevice);
    }

    Image& operator=(const Image&) = delete;

    ~Image() {
        cudaFree(data_);
    }

    // Replaces each pixel with what the filter makes of it.
    void apply(const Filter& filter) {
        static_assert(sizeof(Brighten) == sizeof(Amplify));
        Filter* d_filter;
        cudaMalloc(&d_filter, sizeof(Brighten));
        build<<<1, 1>>>(d_filter, filter.kind(), filter.amount);
        filter_all<<<1, 32>>>(View{data_, count_, width_}, d_filter);
        cudaFree(d_filter);
    }

    // Adds step times its column to each pixel. The first column is 0.
    void shade(int step) {
        shade_all<<<1, 32>>>(View{data_, count_, width_}, step);
    }

    std::vector<int> pixels() const {
        std::vector<int> fetched(count_);
        cudaMemcpy(fetched.data(), data_, bytes(), cudaMemcpyDeviceToHost);
        return fetched;
    }

private:
    size_t bytes() const { return count_ * sizeof(int); }

    int* data_ = nullptr;
    int  count_;
    int  width_;
};
