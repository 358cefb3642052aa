// Which bytes of a region were never written: one bit a byte, held only while the region is partly written.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace structlab::device {

class Definedness {
public:
    Definedness() = default;
    Definedness(std::uint64_t size, bool defined) : size_(size), undefined_(defined ? 0 : size) {}

    [[nodiscard]] bool all_defined() const { return undefined_ == 0; }
    [[nodiscard]] std::uint64_t count_undefined(std::uint64_t offset, std::uint64_t count) const;
    void set(std::uint64_t offset, std::uint64_t count, bool defined);
    // The same for one aligned access, which never spans two words of bits.
    [[nodiscard]] bool is_undefined(std::uint64_t offset, std::uint32_t count) const {
        if (undefined_bits_.empty()) return undefined_ != 0;
        return (~undefined_bits_[offset / 64] & bits_of(offset, count)) == 0;
    }
    void define(std::uint64_t offset, std::uint32_t count) {
        if (undefined_bits_.empty()) return set(offset, count, true);
        std::uint64_t& word = undefined_bits_[offset / 64];
        undefined_ -= std::popcount(word & bits_of(offset, count));
        word &= ~bits_of(offset, count);
    }
    // Bit n stands for the byte at 64 * index + n.
    void define_among_64(std::uint64_t index, std::uint64_t bits);
    [[nodiscard]] std::uint64_t undefined_among_64(std::uint64_t index) const {
        if (!undefined_bits_.empty()) return undefined_bits_[index];
        return undefined_ == 0 ? 0 : ~std::uint64_t{0};
    }
    void copy(std::uint64_t offset, const Definedness& source, std::uint64_t source_offset, std::uint64_t count);

private:
    static std::uint64_t bits_of(std::uint64_t offset, std::uint32_t count) {
        return ((std::uint64_t{1} << count) - 1) << offset % 64;
    }

    std::uint64_t size_ = 0;
    std::uint64_t undefined_ = 0;
    std::vector<std::uint64_t> undefined_bits_;  // empty while all bytes are alike
};

}  // namespace structlab::device
