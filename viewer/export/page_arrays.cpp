#include "viewer/export/page_arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

namespace structlab::viewer {
namespace {

constexpr std::uint64_t most_values_on_a_page = 600'000;
constexpr std::uint64_t cost_of_a_version = 200;
constexpr std::uint64_t shortest_worth_opening = 7;

struct Version {
    const Array* array = nullptr;
    trace::StepIndex step = 0;
    nlohmann::json* entry = nullptr;
    int urgency = 0;
};

// With commas between them, and a star after each that has just changed.
std::string listed_values(const analysis::Model& model, const Array& array, const ArrayValues& values,
                          std::size_t member) {
    const bool is_address = model.type(array.members[member].leaf.type).is_address();
    std::string text;
    for (std::uint64_t index = 0; index < values.count_kept(); ++index) {
        const GridCell cell = values.cell(index, member);
        const bool is_number = cell.state == GridCell::State::known && !is_address;
        text += is_number ? brief_number(cell.number, 12) : values.text(index, member);
        text += cell.is_changed ? "*," : ",";
    }
    return text;
}

}  // namespace

nlohmann::json arrays_for_page(const analysis::Model& model, const Timeline& timeline,
                               const std::set<const analysis::Object*>& objects,
                               const std::vector<trace::StepIndex>& steps, trace::StepIndex first,
                               const Array* opened) {
    nlohmann::json all = nlohmann::json::object();
    std::deque<Array> arrays;
    std::vector<Version> versions;
    for (const analysis::Object* object : objects) {
        const bool is_opened = opened != nullptr && opened->start.object == object;
        const std::optional<Array> found = is_opened ? *opened : array_at(model, {object, 0}, true);
        if (!found || (found->count < shortest_worth_opening && !is_opened)) continue;
        const Array& array = arrays.emplace_back(*found);
        nlohmann::json& entry = all[std::to_string(object->index)] = {
            {"name", array.name}, {"count", array.count}, {"columns", array.natural_columns()}};
        for (const Array::Member& member : array.members) entry["members"].push_back(member.name);
        std::set<trace::StepIndex> changes;
        const auto add = [&](trace::StepIndex step) {
            if (const auto kept = std::ranges::lower_bound(steps, step); kept != steps.end()) changes.insert(*kept);
        };
        add(object->born_step);
        for (const analysis::Write& write : object->writes) add(write.step);
        for (const trace::StepIndex step : changes) entry["versions"].push_back({{"step", step}});
        auto written = entry["versions"].begin();
        for (auto step = changes.begin(); step != changes.end(); ++step, ++written) {
            const bool is_first = *step <= first && (std::next(step) == changes.end() || *std::next(step) > first);
            const bool is_cudas = model.steps[*step]->kind != trace::StepKind::statement;
            versions.push_back(
                {&array, *step, &*written,
                 is_first ? 4 + int{is_opened} : 2 * int{timeline.loop_at(*step) == nullptr} + int{is_cudas}});
        }
    }
    std::ranges::sort(versions, std::greater(), [](const Version& each) {
        return std::tuple(each.urgency, each.step, each.array->start.object->index);
    });
    std::uint64_t room = most_values_on_a_page;
    for (const Version& version : versions) {
        const Array& array = *version.array;
        const std::uint64_t kept = std::min(array.count, analysis::end_of_kept(*array.start.object) / array.stride + 1);
        const std::uint64_t cost = kept * array.members.size() + cost_of_a_version;
        if (cost > room) continue;
        room -= cost;
        const ArrayValues values(model, array, version.step);
        for (std::size_t member = 0; member < array.members.size(); ++member)
            (*version.entry)["values"].push_back(listed_values(model, array, values, member));
    }
    return all;
}

}  // namespace structlab::viewer
