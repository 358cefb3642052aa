// What a fix changes, line by line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace structlab::course {

struct DifferenceLine {
    enum class Kind : std::uint8_t { same, removed, added, gap };  // a gap stands for lines that are left out
    Kind kind = Kind::same;
    std::uint32_t number = 0;  // in the earlier text for a removed line, and otherwise in the later one
    std::string text;
};

// The fewest changes, with `context` unchanged lines around each. Meant for lessons: it takes lines × lines of time.
std::vector<DifferenceLine> difference(const std::string& before, const std::string& after, std::size_t context);

}  // namespace structlab::course
