#include "course/difference.h"

#include <algorithm>
#include <sstream>

namespace structlab::course {
namespace {

using Kind = DifferenceLine::Kind;

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

std::vector<DifferenceLine> every_line(const std::vector<std::string>& before, const std::vector<std::string>& after) {
    // How many lines the two have in common from each pair of positions on.
    std::vector common(before.size() + 1, std::vector<std::size_t>(after.size() + 1));
    for (std::size_t old = before.size(); old-- > 0;) {
        for (std::size_t now = after.size(); now-- > 0;) {
            common[old][now] = before[old] == after[now] ? common[old + 1][now + 1] + 1
                                                         : std::max(common[old + 1][now], common[old][now + 1]);
        }
    }
    std::vector<DifferenceLine> lines;
    for (std::uint32_t old = 0, now = 0; old < before.size() || now < after.size();) {
        const bool has_both = old < before.size() && now < after.size();
        if (has_both && before[old] == after[now]) {
            lines.push_back({Kind::same, ++now, before[old++]});
        } else if (has_both ? common[old + 1][now] >= common[old][now + 1] : old < before.size()) {
            lines.push_back({Kind::removed, old + 1, before[old]});
            ++old;
        } else {
            lines.push_back({Kind::added, now + 1, after[now]});
            ++now;
        }
    }
    return lines;
}

}  // namespace

std::vector<DifferenceLine> difference(const std::string& before, const std::string& after, std::size_t context) {
    const std::vector<DifferenceLine> all = every_line(lines_of(before), lines_of(after));
    std::vector<DifferenceLine> kept;
    bool has_left_out = false;
    for (std::size_t index = 0; index < all.size(); ++index) {
        bool is_near = false;
        for (std::size_t other = index - std::min(index, context); other < std::min(index + context + 1, all.size());
             ++other)
            is_near |= all[other].kind != Kind::same;
        if (is_near && has_left_out && !kept.empty()) kept.push_back({Kind::gap, 0, {}});
        if (is_near) kept.push_back(all[index]);
        has_left_out = !is_near;
    }
    return kept;
}

}  // namespace structlab::course
