#include "analysis/inside/traffic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <map>

#include "analysis/inside/block.h"
#include "analysis/inside/launches.h"
#include "base/words.h"

namespace structlab::analysis {
namespace {

using trace::Space;
using trace::Traffic;
using trace::WarpRequest;

constexpr std::size_t most_named_members = 4;

std::uint64_t first_address(const WarpRequest& request) { return request.addresses[std::countr_zero(request.lanes)]; }

// How far each lane is from the one before it, if that is the same for all.
std::optional<std::int64_t> even_distance(const WarpRequest& request) {
    std::optional<std::int64_t> distance;
    for (unsigned lane = 1; lane < trace::lane_count; ++lane) {
        if (!request.has(lane - 1) || !request.has(lane)) continue;
        const auto step = static_cast<std::int64_t>(request.addresses[lane] - request.addresses[lane - 1]);
        if (distance.value_or(step) != step) return std::nullopt;
        distance = step;
    }
    return distance;
}

bool is_one_place(const WarpRequest& request) {
    for (unsigned lane = 0; lane < trace::lane_count; ++lane) {
        if (request.has(lane) && request.addresses[lane] != first_address(request)) return false;
    }
    return true;
}

std::string what_is_reached(const Model& model, const Object* object, std::span<const WarpRequest> requests) {
    if (object == nullptr) return "memory";
    const TypeId id = innermost_element(model, object->element);
    const trace::Type& element = model.type(id);
    if (element.size == 0) return title_of(*object);
    const auto offset_of = [&](const WarpRequest& request) {
        return (first_address(request) - object->birth->address - object->first) % element.size;
    };
    if (!element.has_fields() ||
        std::ranges::any_of(requests, [&](const WarpRequest& request) { return request.size >= element.size; })) {
        const std::int64_t apart =
            std::abs(even_distance(requests.front()).value_or(0)) / static_cast<std::int64_t>(element.size);
        return title_of(*object) + (apart > 1 ? fmt::format(", with lanes {} elements apart", apart) : "");
    }
    std::map<std::uint64_t, std::string> by_offset;
    for (const WarpRequest& request : requests)
        by_offset[offset_of(request)] = path_in(model, "", id, offset_of(request), request.size).text;
    std::vector<std::string> members;
    members.reserve(by_offset.size());
    for (const auto& [offset, name] : by_offset) members.push_back(name.empty() ? "padding" : name);
    const std::string named = members.size() > most_named_members ? fmt::format("{} members", members.size())
                                                                  : fmt::to_string(fmt::join(members, ", "));
    if (is_one_place(requests.front()))
        return fmt::format("{} of one {} in {}", named, element.name, title_of(*object));
    return fmt::format("{} of each {}-byte {} in {}", named, element.size, element.name, title_of(*object));
}

std::string verdict_on(Space space, bool writes, const WarpRequest& request, const trace::Cost& cost) {
    const bool is_shared_by_all = is_one_place(request) && std::popcount(request.lanes) > 1;
    if (space == Space::global) {
        if (is_one_place(request))
            return is_shared_by_all ? "one sector serves all the lanes" : "one lane, and one sector";
        if (cost.percent_used() == 100)
            return writes ? "whole sectors are written" : "every byte that is fetched is used";
        return fmt::format(fmt::runtime(writes ? "{}% of each sector is written" : "{}% of what is fetched is used"),
                           cost.percent_used());
    }
    if (cost.conflicts() == 0)
        return space == Space::constant || is_shared_by_all ? "one pass serves all the lanes" : "no bank conflict";
    return fmt::format("{:.3g} passes a request where {:.3g} would do, since {}",
                       static_cast<double>(cost.passes) / static_cast<double>(cost.requests),
                       static_cast<double>(cost.least_passes) / static_cast<double>(cost.requests),
                       space == Space::constant ? "lanes want different values" : "lanes meet in a bank");
}

std::string optimisers_part(const std::vector<const Traffic*>& instructions, const trace::Cost& cost) {
    std::uint64_t repeats = 0;
    for (const Traffic* each : instructions) repeats += each->kind != trace::AccessKind::atomic ? each->repeats : 0;
    if (2 * repeats >= cost.requests)
        return "may keep the value in a register, since each warp comes back to the same place";
    if (std::ranges::any_of(instructions, [](const Traffic* each) {
            WarpRequest direct = each->costliest;
            direct.names_shared = true;
            return trace::cost_of(each->space, direct) != trace::cost_of(each->space, each->costliest);
        }))
        return "may take half the passes, since neighbouring lanes want the same";
    const auto any_pair = [&](auto holds) {
        return std::ranges::any_of(instructions, [&](const Traffic* one) {
            return std::ranges::any_of(instructions, [&](const Traffic* other) {
                return one != other && one->kind != trace::AccessKind::atomic &&
                       holds(one->costliest, other->costliest);
            });
        });
    };
    if (any_pair([](const WarpRequest& one, const WarpRequest& other) { return one.addresses == other.addresses; }))
        return "may make one request where this line repeats it";
    if (any_pair([](const WarpRequest& one, const WarpRequest& other) {
            return first_address(one) + one.size == first_address(other) && even_distance(one).value_or(0) != one.size;
        }))
        return "may join neighbouring members in one wider request, if their type is aligned for it";
    return {};
}

// A buffer may be used for one type after another, so it is seen as the launch's own pointer to it has it.
std::optional<Object> as_kernel_sees(const Model& model, const Object* object, const NumberedLaunch& launch) {
    if (object == nullptr) return std::nullopt;
    Object seen{.birth = object->birth,
                .element = object->is_mixed ? 0 : object->element,
                .first = object->first,
                .handle = object->handle};
    const auto holding = std::ranges::find_if(object->holders, [&](const Holding* each) {
        return std::ranges::count(launch->arguments, each->place.object->birth->id) > 0 &&
               model.type(model.type(each->type).target).size != 0;
    });
    if (holding == object->holders.end() || object->is_variable()) return seen;
    seen.element = model.type((*holding)->type).target;
    seen.first = ((*holding)->value - object->birth->address) % model.type(seen.element).size;
    seen.handle = path_of(model, (*holding)->place).text;
    return seen;
}

LineTraffic line_from(const Model& model, const std::vector<const Traffic*>& instructions) {
    const Traffic& first = *instructions.front();
    LineTraffic line{first.kernel.data(), first.at, first.space, first.kind != trace::AccessKind::read};
    struct Reached {
        const Object* object = nullptr;
        trace::AccessKind kind{};
        std::optional<Object> seen;
        std::vector<WarpRequest> requests{};
        trace::Cost cost{};
    };
    std::vector<Reached> all;
    for (const Traffic* each : instructions) {
        const std::optional<NumberedLaunch> launch = launch_numbered(model, each->launch);
        const Object* object = launch && launch->work
                                   ? model.object_at(first_address(each->costliest), model.steps[*launch->work].end)
                                   : nullptr;
        auto reached = std::ranges::find(all, object, &Reached::object);
        if (reached == all.end())
            reached = all.insert(reached,
                                 {object, each->kind, launch ? as_kernel_sees(model, object, *launch) : std::nullopt});
        reached->requests.push_back(each->costliest);
        reached->cost += each->cost;
        line.cost += each->cost;
    }
    for (const Reached& each : all)
        line.reasons.push_back(requests_in_words(model, each.seen ? &*each.seen : nullptr, line.space, each.kind,
                                                 each.requests, each.cost));
    line.when_optimised = optimisers_part(instructions, line.cost);
    return line;
}

}  // namespace

std::string requests_in_words(const Model& model, const Object* object, Space space, trace::AccessKind kind,
                              std::span<const WarpRequest> requests, const trace::Cost& cost) {
    using trace::AccessKind;
    constexpr base::Words<AccessKind, 3> verbs{
        {{AccessKind::read, "reads"}, {AccessKind::write, "writes"}, {AccessKind::atomic, "updates"}}};
    return fmt::format("{} {}: {}", base::word_for(verbs, kind), what_is_reached(model, object, requests),
                       verdict_on(space, kind != AccessKind::read, requests.front(), cost));
}

std::vector<LineTraffic> traffic_by_line(const Model& model, std::span<const Traffic> instructions) {
    std::map<std::string, std::size_t> ranks;
    std::map<std::tuple<std::size_t, Line, bool, Space>, std::vector<const Traffic*>> groups;
    for (const Traffic& each : instructions) {
        const std::size_t rank = ranks.emplace(each.kernel.data(), ranks.size()).first->second;
        groups[{rank, each.at, each.kind != trace::AccessKind::read, each.space}].push_back(&each);
    }
    std::vector<LineTraffic> lines;
    lines.reserve(groups.size());
    for (const auto& [key, group] : groups) lines.push_back(line_from(model, group));
    return lines;
}

std::vector<Traffic> traffic_in(std::string_view bytes, const trace::Trace& run) {
    std::vector<Traffic> all(bytes.size() / sizeof(Traffic));
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), std::span(all).size_bytes());
    std::erase_if(all, [&](const Traffic& each) {
        return each.at.file >= run.sources.size() || each.kernel.back() != 0 || each.costliest.lanes == 0 ||
               each.cost.requests == 0 || each.cost.sectors >= UINT64_MAX / trace::sector_bytes;
    });
    return all;
}

Space space_at(Place place) {
    return place ? trace::space_of(place.object->storage()).value_or(Space::global) : Space::global;
}

const char* name_of(Space space) {
    constexpr base::Words<Space, 3> names{
        {{Space::global, "global"}, {Space::shared, "shared"}, {Space::constant, "constant"}}};
    return base::word_for(names, space);
}

}  // namespace structlab::analysis
