#include "trace/block_record.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "trace/traffic.h"

namespace structlab::trace {
namespace {

constexpr std::uint32_t most_warps = 32;
constexpr std::uint64_t largest_area = std::uint64_t{1} << 48;

class BlockValidator {
public:
    BlockValidator(const BlockRecord& record, std::size_t files) : record_(record), files_(files) {}

    void code() const {
        for (std::size_t id = 1; id < record_.scopes.size(); ++id) {
            demand(record_.scopes[id].parent < id, "a scope is in itself");
            line(record_.scopes[id].called_at);
        }
        for (const Local& local : record_.locals) {
            declaration(local);
            demand(local.scope < record_.scopes.size(), "a local is in no scope");
        }
        for (std::size_t id = 1; id < record_.activations.size(); ++id) {
            const Activation& activation = record_.activations[id];
            demand(activation.caller < id && activation.callers_scope < record_.scopes.size(), "a call has no caller");
            line(activation.called_at);
        }
    }

    void steps() const {
        for (const WarpStep& step : record_.steps) {
            demand(step.at && step.lanes != 0 && step.warp < most_warps &&
                       step.activation < record_.activations.size() && step.scope < record_.scopes.size(),
                   "a step is nowhere");
            line(step.at);
        }
        demand(std::ranges::is_sorted(record_.assignments, {}, &Assignment::step) &&
                   std::ranges::is_sorted(record_.accesses, {}, &MemoryAccess::step),
               "steps are out of order");
        for (const Assignment& made : record_.assignments) {
            demand(made.step < record_.steps.size() && made.local < record_.locals.size(), "an assignment is nowhere");
            data(made.values, std::uint64_t{made.size} * lane_count);
        }
        for (const MemoryAccess& access : record_.accesses) {
            demand(access.step < record_.steps.size() && access.lanes != 0 && std::has_single_bit(access.size) &&
                       access.size <= sector_bytes,
                   "an access is nowhere");
            data(access.distances, sizeof(std::uint64_t) * lane_count);
            if (access.kind != AccessKind::read) data(access.values, std::uint64_t{access.size} * lane_count);
        }
        for (const Sighting& sighting : record_.sightings) {
            line(sighting.moment.at);
            for (const Quoted& quoted : sighting.index)
                demand(quoted.local < record_.locals.size(), "a value is of no local");
        }
    }

    void memory() const {
        for (const Area& area : record_.areas) {
            declaration(area);
            demand(area.size < largest_area && area.address < largest_area &&
                       std::uint64_t{area.first_page} + area.page_count <= record_.pages.size(),
                   "an area is too large");
            for (const Page& page : std::span(record_.pages).subspan(area.first_page, area.page_count)) {
                demand(page.number < (area.size + page_bytes - 1) / page_bytes, "a page is outside its area");
                data(page.values, std::min(page_bytes, area.size - page.number * page_bytes));
                data(page.unset, page_bytes / 8);
            }
        }
    }

private:
    static void demand(bool holds, const char* what) {
        if (!holds) throw FormatError(std::string("the trace is damaged inside a block: ") + what);
    }
    void line(Line at) const { demand(!at || at.file < files_, "a line is in no source file"); }
    void declaration(const Declaration& declared) const {
        line(declared.declared);
        demand(declared.type < record_.types.size(), "a variable has no type");
    }
    void data(DataIndex start, std::uint64_t size) const {
        demand(start + size <= record_.data.size(), "values are missing");
    }

    const BlockRecord& record_;
    std::size_t files_;
};

}  // namespace

std::uint64_t BlockRecord::address_of(const MemoryAccess& access, unsigned lane) const {
    std::uint64_t distance = 0;
    std::memcpy(&distance, &data[access.distances + lane * sizeof distance], sizeof distance);
    return access.base + distance;
}

void validate(const BlockRecord& record, const std::vector<Source>& sources) {
    validate_types(record.types, sources);
    const BlockValidator validator(record, sources.size());
    validator.code();
    validator.steps();
    validator.memory();
}

}  // namespace structlab::trace
