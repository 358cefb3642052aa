// A zip file describes each member twice: in its index, and in a header before the data. libarchive cannot pass a
// header that is damaged, and believes a damaged name.
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <string>

namespace structlab::grading {

// For each header that disagrees with the index, by its offset: one made from the index. None for any other kind of
// file, or for a zip of over 4 GiB or 65,534 members.
std::map<std::uint64_t, std::string> mended_headers(std::istream& zip);

}  // namespace structlab::grading
