#include "analysis/inside/witnesses.h"

#include <fmt/format.h>

#include "analysis/inside/launches.h"
#include "analysis/inside/thread_values.h"

namespace structlab::analysis {
namespace {

constexpr std::size_t most_witnessed_blocks = 8;
constexpr std::size_t most_quoted_locals = 8;

// "i = 4, w = 40 and y = 0".
std::string index_quoted(const trace::BlockRecord& record, const trace::Sighting& sighting) {
    trace::Trace types{{}, {trace::Step{}}};
    for (TypeId id = 1; id < record.types.size(); ++id)
        types.events.emplace_back(trace::TypeDefinition{id, record.types[id]});
    const Model model(types);
    std::vector<std::string> values;
    for (const trace::Quoted& quoted : sighting.index) {
        const trace::Local& local = record.locals[quoted.local];
        const Path path = path_in(model, local.name, local.type, quoted.offset);
        const trace::Type& type = model.type(path.type);
        if (!type.is_number() || values.size() == most_quoted_locals) continue;
        values.push_back(path.text + " = " + exact_number(type, quoted.bits, path.field));
    }
    std::string text;
    for (std::size_t index = 0; index < values.size(); ++index)
        text += (index == 0 ? "" : index + 1 == values.size() ? " and " : ", ") + values[index];
    return text;
}

}  // namespace

std::vector<trace::BlockWish> blocks_in_findings(const Analysis& analysis) {
    std::vector<trace::BlockWish> wishes;
    for (const Finding& finding : analysis.findings) {
        for (const Beat& beat : finding.story) {
            const auto launch = beat.moment ? launch_of(analysis.model, beat.step) : std::nullopt;
            if (!launch) continue;
            const auto same = std::ranges::find_if(wishes, [&](const trace::BlockWish& wish) {
                return wish.launch == launch->number && wish.block == beat.moment->by.block;
            });
            if (same != wishes.end()) {
                same->moments.push_back(*beat.moment);
            } else if (wishes.size() < most_witnessed_blocks) {
                wishes.push_back({.launch = launch->number, .block = beat.moment->by.block, .moments = {*beat.moment}});
            }
        }
    }
    return wishes;
}

const trace::Sighting* sighting_of(const Model& model, const Beat& beat, const trace::BlockRecord& record) {
    const auto found = std::ranges::find(record.sightings, beat.moment, &trace::Sighting::moment);
    if (found == record.sightings.end()) return nullptr;
    const std::optional<NumberedLaunch> launch = launch_of(model, beat.step);
    return launch && launch->number == record.launch ? &*found : nullptr;
}

void quote_locals(Analysis& analysis, const BlockRecords& records) {
    for (Finding& finding : analysis.findings) {
        for (Beat& beat : finding.story) {
            for (const auto& record : records) {
                const trace::Sighting* sighting = sighting_of(analysis.model, beat, *record);
                const std::string values = sighting != nullptr ? index_quoted(*record, *sighting) : "";
                if (values.empty()) continue;
                beat.text += fmt::format(" That thread had {}.", values);
                break;
            }
        }
    }
}

}  // namespace structlab::analysis
