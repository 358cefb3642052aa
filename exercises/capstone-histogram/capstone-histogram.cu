// A histogram of measurements, with what is needed for their mean and
// their spread. Keep the struct and the signature of measure().

constexpr int bin_count = 8;

struct Histogram {
    int   bins[bin_count];  // bin k starts at low + k * width
    int   below;            // less than low
    int   above;            // low + bin_count * width, or more
    float sum;              // of all the samples, in a bin or not
    float squares;          // the sum of their squares
};

// Sets every member of `result`, also when there are no samples.
void measure(const float* samples, int count, float low, float width,
             Histogram& result) {
}
