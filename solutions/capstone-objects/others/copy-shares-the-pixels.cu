// fails: The results are right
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
    Image(const std::vector<int>& pixels, int width)
        : count_(pixels.size()), width_(width) {
        cudaMalloc(&data_, bytes());
        cudaMemcpy(data_, pixels.data(), bytes(), cudaMemcpyHostToDevice);
    }

    // Editing a copy leaves the original as it was.
    Image(const Image& other) = default;

    Image& operator=(const Image&) = delete;

    ~Image() {
        cudaFree(data_);
    }

    // Replaces each pixel with what the filter makes of it.
    void apply(const Filter& filter) {
        if (count_ == 0) return;
        int* data = data_;
        Kind kind = filter.kind();
        int amount = filter.amount;
        each<<<blocks(), 64>>>(count_, [=] __device__ (int i) {
            data[i] = kind == Kind::brighten ? Brighten(amount).on(data[i])
                                             : Amplify(amount).on(data[i]);
        });
    }

    // Adds step times its column to each pixel. The first column is 0.
    void shade(int step) {
        if (count_ == 0) return;
        int* data = data_;
        int width = width_;
        each<<<blocks(), 64>>>(count_, [=] __device__ (int i) {
            data[i] += step * (i % width);
        });
    }

    std::vector<int> pixels() const {
        std::vector<int> fetched(count_);
        cudaMemcpy(fetched.data(), data_, bytes(), cudaMemcpyDeviceToHost);
        return fetched;
    }

private:
    size_t bytes() const { return count_ * sizeof(int); }
    int blocks() const { return (count_ + 63) / 64; }

    int* data_ = nullptr;
    int  count_;
    int  width_;
};
