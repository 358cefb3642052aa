// Which bytes of a region were never written: one bit a byte, held only while the region is partly written.
#pragma once

#include <cstdint>
#include <vector>

namespace structlab::device {

class Shadow {
public:
    Shadow() = default;
    Shadow(std::uint64_t size, bool defined) : size_(size), undefined_(defined ? 0 : size) {}

    [[nodiscard]] bool all_defined() const { return undefined_ == 0; }
    [[nodiscard]] std::uint64_t count_undefined(std::uint64_t offset, std::uint64_t count) const;
    void set(std::uint64_t offset, std::uint64_t count, bool defined);
    void copy(std::uint64_t offset, const Shadow& source, std::uint64_t source_offset, std::uint64_t count);

private:
    std::uint64_t size_ = 0;
    std::uint64_t undefined_ = 0;
    std::vector<std::uint64_t> undefined_bits_;  // empty while all bytes are alike
};

}  // namespace structlab::device
