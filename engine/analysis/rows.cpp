#include "analysis/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/shape.h"

namespace structlab::analysis {
namespace {

using trace::TypeKind;
using Kind = Row::Kind;

constexpr std::size_t most_rows = 160;
constexpr std::size_t most_inline_fields = 4;

class RowBuilder {
public:
    RowBuilder(const Model& model, const Object& object, const RowOptions& options)
        : model_(model), object_(object), options_(options) {}

    std::vector<Row> build() {
        const trace::Type& element = model_.type(object_.element);
        const bool reaches_past =
            !options_.must_show.empty() && *options_.must_show.rbegin() >= std::max(element.size, object_.size());
        if (element.size == 0) {
            add_cells(0, 1, 0, object_.size(), 0, true);
        } else if (!object_.is_variable() && (model_.element_count(object_) > 1 || reaches_past)) {
            add_elements(object_.element, object_.first, model_.element_count(object_), 0, true);
        } else {
            add_parts(object_.element, object_.first, 0, true);
        }
        return std::move(rows_);
    }

private:
    // The first few, the last, and those that must show.
    [[nodiscard]] std::vector<std::uint64_t> choose(std::uint64_t start, std::uint64_t stride, std::uint64_t count,
                                                    std::size_t most, bool is_outermost) const {
        std::set<std::uint64_t> chosen;
        for (auto offset = options_.must_show.lower_bound(start);
             offset != options_.must_show.end() && chosen.size() < 2 * most; ++offset) {
            const std::uint64_t index = (*offset - start) / stride;
            if (index < count || (is_outermost && *offset >> 48 == 0)) chosen.insert(index);
        }
        if (count > 0) chosen.insert({0, count - 1});
        for (std::uint64_t index = 0; index < count && (chosen.size() < most || count <= most + 1); ++index)
            chosen.insert(index);
        return {chosen.begin(), chosen.end()};
    }

    void add_cells(TypeId element, std::uint64_t stride, std::uint64_t start, std::uint64_t count, std::uint8_t depth,
                   bool is_outermost) {
        rows_.push_back({.kind = Kind::cells,
                         .depth = depth,
                         .offset = start,
                         .size = count * stride,
                         .type = element,
                         .cells = choose(start, stride, count, options_.most_cells, is_outermost)});
    }

    void add_elements(TypeId element, std::uint64_t start, std::uint64_t count, std::uint8_t depth, bool is_outermost) {
        const trace::Type& type = model_.type(element);
        if (type.size == 0) return;
        if (type.is_number()) return add_cells(element, type.size, start, count, depth, is_outermost);
        std::uint64_t next = 0;
        for (const std::uint64_t index : choose(start, type.size, count, options_.most_elements, is_outermost)) {
            if (const std::uint64_t stop = std::min(index, count); stop > next) {
                rows_.push_back({.kind = Kind::skipped,
                                 .depth = depth,
                                 .label = fmt::format("… {} more", stop - next),
                                 .offset = start + next * type.size,
                                 .size = (stop - next) * type.size});
            }
            add_member(fmt::format("[{}]", index), element, start + index * type.size, depth, nullptr);
            next = index + 1;
        }
    }

    [[nodiscard]] bool fits_on_a_line(const trace::Type& type, const trace::Field* field) const {
        return type.kind == TypeKind::record && (field == nullptr || !type.declared) && !type.fields.empty() &&
               type.fields.size() <= most_inline_fields &&
               std::ranges::all_of(type.fields,
                                   [&](const trace::Field& inner) { return model_.type(inner.type).is_number(); });
    }

    void add_member(std::string label, TypeId id, std::uint64_t offset, std::uint8_t depth, const trace::Field* field) {
        if (rows_.size() >= most_rows) {
            if (rows_.back().kind != Kind::skipped)
                rows_.push_back({.kind = Kind::skipped,
                                 .depth = depth,
                                 .label = "…",
                                 .offset = offset,
                                 .size = object_.size() - std::min(offset, object_.size())});
            return;
        }
        const trace::Type& type = model_.type(id);
        Row row{
            .depth = depth, .label = std::move(label), .offset = offset, .size = type.size, .type = id, .field = field};
        const bool is_folded = is_opaque(type) && !options_.unfold_library_types;
        if (is_folded || type.is_address()) {
            if (offset < object_.size())
                row.pointer = is_folded ? first_pointer_in(model_, {&object_, offset}, type.size) : offset;
        } else if ((type.has_fields() && !fits_on_a_line(type, field) && offset < object_.size()) ||
                   type.kind == TypeKind::array) {
            row.kind = Kind::heading;
            rows_.push_back(std::move(row));
            return add_parts(id, offset, static_cast<std::uint8_t>(depth + 1), false);
        }
        rows_.push_back(std::move(row));
    }

    void add_padding(std::uint64_t from, std::uint64_t to, std::uint8_t depth) {
        if (to > from && rows_.size() < most_rows)
            rows_.push_back(
                {.kind = Kind::padding, .depth = depth, .label = "padding", .offset = from, .size = to - from});
    }

    void add_parts(TypeId id, std::uint64_t start, std::uint8_t depth, bool is_outermost) {
        const trace::Type& type = model_.type(id);
        if (type.kind == TypeKind::array) return add_elements(type.target, start, type.count, depth, is_outermost);
        const bool is_extent = is_outermost && type.name == "dim3" && fits_on_a_line(type, nullptr);
        if (!type.has_fields() || is_extent || (is_opaque(type) && !options_.unfold_library_types))
            return add_member("", id, start, depth, nullptr);
        std::uint64_t covered = start;
        for (const trace::Field& field : type.fields) {
            const trace::Type& inner = model_.type(field.type);
            if (field.kind == trace::FieldKind::base && inner.fields.empty()) continue;
            add_padding(covered, start + field.offset, depth);
            add_member(field.bit_count != 0 ? fmt::format("{} : {}", field.name, field.bit_count) : field.name,
                       field.type, start + field.offset, depth, &field);
            const std::uint64_t size = field.bit_count != 0 ? (field.bit_offset + field.bit_count + 7) / 8 : inner.size;
            covered = std::max(covered, start + field.offset + size);
        }
        add_padding(covered, start + type.size, depth);
    }

    const Model& model_;
    const Object& object_;
    const RowOptions& options_;
    std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> rows_of(const Model& model, const Object& object, const RowOptions& options) {
    return RowBuilder(model, object, options).build();
}

std::optional<std::uint64_t> first_pointer_in(const Model& model, Place place, std::uint64_t size) {
    constexpr std::size_t most_writes = 64;
    const std::span writes = std::span(place.object->writes).first(std::min(place.object->writes.size(), most_writes));
    std::optional<std::uint64_t> found;
    for_each_leaf(model, *place.object, place.offset, place.offset + size, true, [&](const Leaf& leaf) {
        const bool leads_to_data = std::ranges::any_of(writes, [&](const Write& write) {
            const Object* target =
                model.object_at(model.read({place.object, leaf.offset}, 8, write.time + 1).bits, write.time + 1);
            return target != nullptr && target->storage() != Storage::host_global;
        });
        if (!found || leads_to_data) found = leaf.offset;
        return !leads_to_data;
    });
    return found;
}

std::string size_in_words(std::uint64_t bytes) {
    if (bytes < 10'000) return fmt::format("{} B", bytes);
    const auto size = static_cast<double>(bytes);
    return bytes < 1 << 20 ? fmt::format("{:.1f} KiB", size / 1024) : fmt::format("{:.1f} MiB", size / (1 << 20));
}

std::string index_in_words(const trace::Triple& index, const trace::Triple& extent) {
    if (index[2] > 0 || extent[2] > 1) return fmt::format("(x {}, y {}, z {})", index[0], index[1], index[2]);
    return index[1] > 0 || extent[1] > 1 ? fmt::format("(x {}, y {})", index[0], index[1]) : std::to_string(index[0]);
}

std::string region_of(const Object& object) {
    switch (object.storage()) {
        case Storage::stack: return "stack · " + object.birth->origin;
        case Storage::host_global: return "globals";
        case Storage::host_heap: return "heap";
        case Storage::pinned: return "pinned memory";
        case Storage::managed: return "managed memory";
        case Storage::device_global: return "global memory";
        case Storage::device_variable: return "__device__ variables";
        case Storage::constant: return "constant memory";
        case Storage::device_heap: return "device heap";
        case Storage::argument: return "kernel arguments · " + object.birth->origin;
        case Storage::local:
            return fmt::format("local memory · {} · thread {}", object.birth->origin,
                               index_in_words(object.birth->owner.thread));
        default:
            return object.birth->origin.empty() ? "shared memory"
                                                : fmt::format("shared memory · {} · block {}", object.birth->origin,
                                                              index_in_words(object.birth->owner.block));
    }
}

}  // namespace structlab::analysis
