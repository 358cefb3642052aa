#include "analysis/inside/block.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <map>
#include <utility>

namespace structlab::analysis {
namespace {

using trace::lane_count;

constexpr std::uint32_t indexed_word = 4;
// How far outside an area an address is still taken to have strayed from it.
constexpr std::uint64_t farthest_stray = 1 << 17;

// For each address, the type behind the first of the threads' own pointers that led there.
std::map<std::uint64_t, TypeId> types_by_local_pointers(const trace::BlockRecord& record) {
    std::map<std::uint64_t, TypeId> found;
    std::vector<bool> is_seen(record.locals.size());
    for (const trace::Assignment& made : record.assignments) {
        const trace::Type& type = record.types[record.locals[made.local].type];
        const std::uint32_t lanes = made.lanes & ~made.unset;
        if (!type.is_address() || made.size != sizeof(std::uint64_t) || lanes == 0 || is_seen[made.local]) continue;
        is_seen[made.local] = true;
        std::uint64_t address = 0;
        std::memcpy(&address, &record.data[made.values + std::countr_zero(lanes) * sizeof address], sizeof address);
        if (type.target < record.types.size() && record.types[type.target].size > 1)
            found.emplace(address, type.target);
    }
    return found;
}

// Memory that is declared as bytes, or not at all, gets the type that the kernel casts it to.
trace::Trace births_of(const trace::BlockRecord& record) {
    trace::Trace names{{.sources = {{}}}, {trace::Step{}}};
    auto types = static_cast<TypeId>(std::max<std::size_t>(record.types.size(), 1));
    for (TypeId id = 1; id < types; ++id) names.events.emplace_back(trace::TypeDefinition{id, record.types[id]});
    const std::map<std::uint64_t, TypeId> casts = types_by_local_pointers(record);
    trace::ObjectId id = 0;
    for (const trace::Area& area : record.areas) {
        TypeId type = area.type;
        const trace::Type& declared = record.types[type];
        if (const auto cast = casts.find(area.address); cast != casts.end() && area.storage == Storage::shared &&
                                                        declared.kind == trace::TypeKind::array &&
                                                        declared.count == declared.size) {
            const trace::Type& element = record.types[cast->second];
            const std::uint64_t count = area.size / element.size;
            names.events.emplace_back(
                trace::TypeDefinition{type = types++,
                                      {trace::TypeKind::array, fmt::format("{}[{}]", element.name, count),
                                       count * element.size, cast->second, count}});
        }
        names.events.emplace_back(
            trace::Birth{++id, area.storage, area.address, area.size, area.name, type, {}, "memory"});
        if (area.page_count == 0 || record.pages[area.first_page].number != 0) continue;
        const std::uint8_t* bytes = record.data.data() + record.pages[area.first_page].values;
        const std::uint64_t count = std::min(area.size, trace::page_bytes);
        names.events.emplace_back(trace::Store{id, 0, count, {{bytes, bytes + count}}, trace::Writer::initial});
    }
    return names;
}

// A kernel that is given `data + 3` counts from there.
void number_from_its_handle(const Model& model, Object& object) {
    const std::uint64_t stride = model.type(object.element).size;
    if (object.is_variable() || stride == 0) return;
    const auto holder = std::ranges::find_if(
        object.holders, [&](const Holding* each) { return path_of(model, each->place).text == object.handle; });
    if (holder == object.holders.end()) return;
    const std::uint64_t offset = (*holder)->value - object.birth->address;
    if (offset < object.size() && offset % stride == 0) object.first = offset;
}

}  // namespace

Block::Block(std::shared_ptr<const trace::BlockRecord> recorded, const trace::Triple& threads)
    : names_(births_of(*recorded)),
      record(std::move(recorded)),
      size(threads),
      model(names_),
      by_warp_((trace::count_of(threads) + lane_count - 1) / lane_count),
      exits_(by_warp_.size() * lane_count, UINT32_MAX),
      locals_by_scope_(record->scopes.size()) {
    const std::map<std::uint64_t, TypeId> casts = types_by_local_pointers(*record);
    for (Object& object : model.objects) {
        by_address_.push_back(&object);
        const auto cast = casts.lower_bound(object.birth->address);
        if (!object.is_variable() && model.type(object.element).size <= 1 && cast != casts.end() &&
            cast->first - object.birth->address < object.size())
            object.element = cast->second;
        number_from_its_handle(model, object);
    }
    std::ranges::sort(by_address_, {}, [](const Object* object) { return object->birth->address; });
    for (BlockStep index = 0; index < record->steps.size(); ++index) {
        const trace::WarpStep& each = step(index);
        if (each.warp >= by_warp_.size())
            throw trace::FormatError("the trace is damaged inside a block: a step is of no warp");
        by_warp_[each.warp].push_back(index);
        for (unsigned lane = 0; each.end == trace::StepEnd::exit && lane < lane_count; ++lane) {
            if ((each.lanes >> lane & 1) != 0) exits_[each.warp * lane_count + lane] = index;
        }
    }
    for (std::uint32_t index = 0; index < record->assignments.size(); ++index) {
        const trace::Assignment& made = record->assignments[index];
        for (std::uint64_t word = made.offset / indexed_word;
             word * indexed_word < std::uint64_t{made.offset} + made.size; ++word)
            entries_.push_back({made.activation, made.local, static_cast<std::uint32_t>(word), index});
    }
    std::ranges::sort(entries_);
    for (std::uint32_t local = 0; local < record->locals.size(); ++local)
        locals_by_scope_[record->locals[local].scope].push_back(local);
}

bool Block::takes_part(std::uint32_t thread, BlockStep index) const {
    return step(index).warp == thread / lane_count && (step(index).lanes >> thread % lane_count & 1) != 0;
}

std::vector<Visit> Block::visits_of(std::uint32_t thread) const {
    std::vector<Visit> visits;
    for (const BlockStep index : by_warp_[thread / lane_count]) {
        if (!takes_part(thread, index)) continue;
        const trace::WarpStep* before = visits.empty() ? nullptr : &step(visits.back().last);
        const bool goes_on = before != nullptr && before->at == step(index).at &&
                             before->activation == step(index).activation && step(index).is_new_round == 0;
        if (!goes_on) visits.push_back({index, index});
        visits.back().last = index;
    }
    return visits;
}

std::optional<BlockStep> Block::latest_of_warp(std::uint32_t warp, BlockStep at) const {
    const auto after = std::ranges::upper_bound(by_warp_[warp], at);
    return after != by_warp_[warp].begin() ? std::optional(*(after - 1)) : std::nullopt;
}

std::optional<BlockStep> Block::latest_of(std::uint32_t thread, BlockStep at) const {
    const std::vector<BlockStep>& steps = by_warp_[thread / lane_count];
    for (auto after = std::ranges::upper_bound(steps, std::min(at, exits_[thread])); after != steps.begin(); --after) {
        if (takes_part(thread, *(after - 1))) return *(after - 1);
    }
    return std::nullopt;
}

std::vector<StackFrame> Block::stack_at(BlockStep index) const {
    std::vector<StackFrame> stack;
    StackFrame frame{.at = step(index).at, .activation = step(index).activation};
    for (std::uint32_t id = step(index).scope; id != 0;) {
        const trace::CodeScope& scope = record->scopes[id];
        for (const std::uint32_t local : locals_by_scope_[id]) {
            const Line declared = record->locals[local].declared;
            if (record->locals[local].is_parameter || declared.file != frame.at.file || declared.line <= frame.at.line)
                frame.locals.push_back(local);
        }
        id = scope.parent;
        if (scope.function.empty() && id != 0) continue;
        frame.function = scope.function;
        std::ranges::sort(frame.locals, {}, [&](std::uint32_t local) {
            const trace::Local& declared = record->locals[local];
            return std::tuple(!declared.is_parameter, declared.is_parameter ? 0 : declared.declared.line, local);
        });
        const trace::Activation& activation = record->activations[frame.activation];
        StackFrame outer = id != 0 ? StackFrame{.at = scope.called_at, .activation = frame.activation}
                                   : StackFrame{.at = activation.called_at, .activation = activation.caller};
        if (id == 0 && activation.caller != 0) id = activation.callers_scope;
        stack.push_back(std::exchange(frame, std::move(outer)));
    }
    return stack;
}

Value Block::read_local(std::uint32_t activation, std::uint32_t local, std::uint64_t offset, std::uint64_t count,
                        std::uint32_t thread, BlockStep at) const {
    const unsigned lane = thread % lane_count;
    const auto end = static_cast<std::uint32_t>(
        std::ranges::upper_bound(record->assignments, at, {}, &trace::Assignment::step) - record->assignments.begin());
    Value value{Value::State::unwritten, 0};
    for (std::uint64_t byte = 0; byte < std::min<std::uint64_t>(count, sizeof value.bits); ++byte) {
        const auto word = static_cast<std::uint32_t>((offset + byte) / indexed_word);
        const auto first = std::ranges::lower_bound(entries_, Entry{activation, local, word, 0});
        for (auto entry = std::lower_bound(first, entries_.end(), Entry{activation, local, word, end});
             entry != first;) {
            const trace::Assignment& made = record->assignments[(--entry)->assignment];
            if ((made.lanes >> lane & 1) == 0 || offset + byte - made.offset >= made.size) continue;
            if ((made.unset >> lane & 1) == 0) value.state = Value::State::known;
            value.bits |= std::uint64_t{record->data[made.values + lane * made.size + offset + byte - made.offset]}
                          << 8 * byte;
            break;
        }
    }
    return value;
}

Place Block::place_at(std::uint64_t address) const {
    const auto after =
        std::ranges::upper_bound(by_address_, address, {}, [](const Object* object) { return object->birth->address; });
    const Object* before = after != by_address_.begin() ? *(after - 1) : nullptr;
    const std::uint64_t past = before != nullptr ? address - before->birth->address -
                                                       std::min(address - before->birth->address, before->size())
                                                 : UINT64_MAX;
    const std::uint64_t ahead = after != by_address_.end() ? (*after)->birth->address - address : UINT64_MAX;
    if (std::min(past, ahead) > farthest_stray) return {};
    return (past <= ahead ? before : *after)->at(address);
}

std::span<const trace::MemoryAccess> Block::accesses_in(Visit visit) const {
    return {std::ranges::lower_bound(record->accesses, visit.first, {}, &trace::MemoryAccess::step),
            std::ranges::upper_bound(record->accesses, visit.last, {}, &trace::MemoryAccess::step)};
}

trace::WarpRequest Block::request_of(const trace::MemoryAccess& access) const {
    trace::WarpRequest request{access.lanes, access.size};
    for (unsigned lane = 0; lane < lane_count; ++lane) request.addresses[lane] = record->address_of(access, lane);
    return request;
}

std::vector<Use> Block::uses_of(Place place, std::uint64_t count) const {
    const std::uint64_t start = place.object->birth->address + place.offset;
    std::vector<Use> uses;
    for (const trace::MemoryAccess& access : record->accesses) {
        for (unsigned lane = 0; access.is_others == 0 && lane < lane_count; ++lane) {
            const std::uint64_t address = record->address_of(access, lane);
            if ((access.lanes >> lane & 1) != 0 && address < start + count && start < address + access.size)
                uses.push_back({access.step, step(access.step).warp * lane_count + lane, access.kind});
        }
    }
    return uses;
}

Path path_in(const Model& model, const std::string& name, TypeId type, std::uint64_t offset, std::uint64_t size) {
    const trace::Birth birth{.size = model.type(type).size, .name = "variable"};
    const Object variable{.birth = &birth, .element = type, .handle = name};
    return path_of(model, {&variable, offset}, size);
}

}  // namespace structlab::analysis
