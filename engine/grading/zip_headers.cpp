// The offsets are those of PKWARE's APPNOTE, 4.3.7, 4.3.12 and 4.3.16.
#include "grading/zip_headers.h"

#include <algorithm>

namespace structlab::grading {
namespace {

constexpr std::size_t header_size = 30;
constexpr std::size_t index_entry_size = 46;
constexpr std::size_t index_end_size = 22;
constexpr std::size_t longest_comment = 0xFFFF;

// Past the end of the file, zeros.
std::string bytes_at(std::istream& zip, std::uint64_t offset, std::size_t size) {
    std::string bytes(size, '\0');
    zip.clear();
    zip.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
    return bytes;
}

std::uint64_t little_endian(std::string_view bytes, std::size_t at, std::size_t size) {
    std::uint64_t value = 0;
    while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[at + size]);
    return value;
}

// Each field gives its own length. Tools that align members pad with up to three zeros.
bool are_whole_fields(std::string_view extra) {
    std::size_t at = 0;
    while (at + 4 <= extra.size()) at += 4 + little_endian(extra, at + 2, 2);
    return at <= extra.size();
}

}  // namespace

std::map<std::uint64_t, std::string> mended_headers(std::istream& zip) {
    std::map<std::uint64_t, std::string> mended;
    const std::uint64_t size = std::max<std::streamoff>(zip.seekg(0, std::ios::end).tellg(), 0);
    const std::size_t tail_size = std::min(size, index_end_size + longest_comment);
    const std::string tail = bytes_at(zip, size - tail_size, tail_size);
    const std::size_t end = tail.rfind("PK\x05\x06");
    if (end == std::string::npos || end + index_end_size > tail.size()) return mended;
    const std::uint64_t index = little_endian(tail, end + 16, 4);
    if (index + little_endian(tail, end + 12, 4) != size - tail_size + end) return mended;
    for (std::uint64_t at = index; at < size;) {
        const std::string entry = bytes_at(zip, at, index_entry_size);
        if (!entry.starts_with("PK\x01\x02")) break;
        const std::string name = bytes_at(zip, at + index_entry_size, little_endian(entry, 28, 2));
        at += index_entry_size + name.size() + little_endian(entry, 30, 2) + little_endian(entry, 32, 2);
        const std::uint64_t offset = little_endian(entry, 42, 4);
        const std::uint64_t extra_at = offset + header_size + name.size();
        if (extra_at > index) continue;
        const std::string header = bytes_at(zip, offset, header_size + name.size());
        const std::uint64_t extra_size = little_endian(header, 28, 2);
        const bool has_extra = extra_at + extra_size <= index && are_whole_fields(bytes_at(zip, extra_at, extra_size));
        // The checksum and the sizes may be left for after the data, or for an extra field.
        const auto is_told = [&](std::size_t field) {
            const std::uint64_t value = little_endian(header, field, 4);
            return value == 0 || value == UINT32_MAX || value == little_endian(entry, field + 2, 4);
        };
        const bool agrees = header.starts_with("PK\x03\x04") && header.substr(6, 4) == entry.substr(8, 4) &&
                            is_told(14) && is_told(18) && is_told(22) && header.substr(26, 2) == entry.substr(28, 2) &&
                            header.ends_with(name);
        if (agrees && has_extra) continue;
        // If the length of the extra fields is lost, the data fails its checksum, and is reported as any damaged data.
        mended[offset] =
            "PK\x03\x04" + entry.substr(6, 24) + (has_extra ? header.substr(28, 2) : std::string(2, '\0')) + name;
    }
    return mended;
}

}  // namespace structlab::grading
