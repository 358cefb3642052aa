#include "viewer/layout/search.h"

#include <algorithm>
#include <map>

#include "analysis/shape.h"
#include "base/text.h"

namespace structlab::viewer {
namespace {

enum class Likeness : std::uint8_t { same, same_but_for_case, start, part, indexed, none };

std::pair<Likeness, std::string> likeness_of(const std::string& name, const std::string& typed) {
    if (name == typed) return {Likeness::same, {}};
    const std::string lower = base::lower_case(name);
    const std::string wanted = base::lower_case(typed);
    if (lower == wanted) return {Likeness::same_but_for_case, {}};
    if (const std::size_t at = lower.find(wanted); at != std::string::npos)
        return {at == 0 ? Likeness::start : Likeness::part, {}};
    if (typed.starts_with(name + "[")) return {Likeness::indexed, typed.substr(name.size())};
    return {Likeness::none, {}};
}

}  // namespace

std::vector<Match> search(const analysis::Model& model, const Chooser& chooser, std::string_view typed,
                          analysis::Time time, std::size_t most) {
    typed.remove_prefix(std::min(typed.find_first_not_of(' '), typed.size()));
    const bool wants_allocation = typed.starts_with('*');
    const std::string name(
        typed.substr(wants_allocation ? 1 : 0, typed.find_last_not_of(' ') + (wants_allocation ? 0 : 1)));
    using Rank = std::tuple<Likeness, analysis::Time, bool, std::uint32_t>;
    std::map<std::tuple<std::string_view, trace::Line, trace::Storage>, std::pair<Rank, Match>> best;
    for (const analysis::Object& object : model.objects) {
        if (!chooser.is_drawn(object) || (wants_allocation && object.is_variable())) continue;
        auto [likeness, index] = likeness_of(object.handle, name);
        if (likeness == Likeness::none) continue;
        const analysis::Time distance =
            object.born >= time ? object.born - time + 1 : time - std::min(time, object.death.time);
        const std::pair<Rank, Match> found{{likeness, distance, !object.is_variable(), object.index}, {&object, index}};
        auto& known = best.try_emplace({object.handle, object.birth->at, object.storage()}, found).first->second;
        if (found.first < known.first) known = found;
    }
    std::map<Rank, Match> ranked;
    for (const auto& [key, found] : best) {
        ranked.insert(found);
        if (ranked.size() > most) ranked.erase(std::prev(ranked.end()));
    }
    std::vector<Match> matches;
    matches.reserve(ranked.size());
    for (const auto& [rank, match] : ranked) matches.push_back(match);
    return matches;
}

}  // namespace structlab::viewer
