#include "analysis/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace structlab::analysis {
namespace {

using trace::TypeKind;

struct LeafWalk {
    const Model& model;
    std::uint64_t low;
    std::uint64_t high;
    bool only_pointers;
    const std::function<bool(const Leaf&)>& visit;

    [[nodiscard]] bool row(TypeId element, std::uint64_t start, std::uint64_t count, const trace::Field* field) const {
        const std::uint64_t size = model.type(element).size;
        if (size == 0 || (only_pointers && !holds_pointers(model, element))) return true;
        for (std::uint64_t index = low > start ? (low - start) / size : 0; index < count && start + index * size < high;
             ++index) {
            if (!walk(element, start + index * size, field)) return false;
        }
        return true;
    }

    [[nodiscard]] bool walk(TypeId id, std::uint64_t start, const trace::Field* field) const {
        const trace::Type& type = model.type(id);
        if (start >= high || start + type.size <= low) return true;
        if (type.kind == TypeKind::array) return row(type.target, start, type.count, field);
        if (type.kind != TypeKind::record) return (only_pointers && !type.is_address()) || visit({start, id, field});
        return std::ranges::all_of(
            type.fields, [&](const trace::Field& inner) { return walk(inner.type, start + inner.offset, &inner); });
    }
};

const trace::Field* field_holding(const Model& model, const trace::Type& type, std::uint64_t offset) {
    const trace::Field* found = nullptr;
    for (const trace::Field& field : type.fields) {
        const trace::Type& inner = model.type(field.type);
        const bool is_empty = inner.has_fields() && inner.fields.empty();
        if (!is_empty && offset - field.offset < inner.size &&
            (found == nullptr || found->kind == trace::FieldKind::base))
            found = &field;
    }
    return found;
}

}  // namespace

bool is_opaque(const trace::Type& type) {
    return type.has_fields() && !type.declared && type.name.find("::") != std::string::npos &&
           !type.name.starts_with("std::array<") && !type.name.starts_with("std::pair<");
}

TypeId innermost_element(const Model& model, TypeId type) {
    while (model.type(type).kind == TypeKind::array) type = model.type(type).target;
    return type;
}

bool holds_pointers(const Model& model, TypeId id) {
    const trace::Type& type = model.type(innermost_element(model, id));
    return type.is_address() ||
           (type.kind == TypeKind::record && std::ranges::any_of(type.fields, [&](const trace::Field& field) {
                return holds_pointers(model, field.type);
            }));
}

void for_each_leaf(const Model& model, const Object& object, std::uint64_t low, std::uint64_t high, bool only_pointers,
                   const std::function<bool(const Leaf&)>& visit) {
    const LeafWalk walk{model, low, std::min(high, object.size()), only_pointers, visit};
    std::ignore = walk.row(object.element, object.first, model.element_count(object) + 1, nullptr);
}

std::optional<Leaf> leaf_at(const Model& model, Place place) {
    std::optional<Leaf> found;
    for_each_leaf(model, *place.object, place.offset, place.offset + 1, false, [&](const Leaf& leaf) {
        found = leaf;
        return false;
    });
    return found;
}

std::vector<Leaf> leaves_of(const Model& model, TypeId element, std::size_t most) {
    std::vector<Leaf> leaves;
    const std::function<bool(const Leaf&)> keep = [&](const Leaf& leaf) {
        leaves.push_back(leaf);
        return leaves.size() < most;
    };
    std::ignore = LeafWalk{model, 0, UINT64_MAX, false, keep}.row(element, 0, most, nullptr);
    return leaves;
}

Path path_of(const Model& model, Place place, std::uint64_t size) {
    const Object& object = *place.object;
    Path path{object.handle, object.element, object.first};
    const std::uint64_t element_size = model.type(object.element).size;
    bool through_pointer = !object.is_variable();
    if (through_pointer && path.text.starts_with('*')) path.text = "(" + path.text + ")";
    if (through_pointer && size >= object.size() - object.first && place.offset <= object.first)
        return {title_of(object), object.element, object.first};
    if (through_pointer && element_size != 0) {
        const auto distance = static_cast<std::int64_t>(place.offset - object.first);
        const auto stride = static_cast<std::int64_t>(element_size);
        const std::int64_t index = (distance < 0 ? distance - stride + 1 : distance) / stride;
        if (index != 0 || model.element_count(object) > 1 || object.is_in_container) {
            path.text += fmt::format("[{}]", index);
            path.offset += static_cast<std::uint64_t>(index * stride);
            through_pointer = false;
        }
    }
    while (size == 0 || path.offset != place.offset || model.type(path.type).size > size) {
        const trace::Type& type = model.type(path.type);
        if (is_opaque(type)) {
            path.container = &type;
            break;
        }
        if (type.kind == TypeKind::array && model.type(type.target).size != 0) {
            const std::uint64_t stride = model.type(type.target).size;
            const std::uint64_t index = (place.offset - path.offset) / stride;
            path.text = fmt::format("{}[{}]",
                                    std::exchange(through_pointer, false) ? "(*" + path.text + ")" : path.text, index);
            path.offset += index * stride;
            path.type = type.target;
        } else if (const trace::Field* field = field_holding(model, type, place.offset - path.offset)) {
            const bool is_named =
                field->kind == trace::FieldKind::member && !field->name.empty() && !field->name.starts_with("_M_");
            if (is_named) path.text += (std::exchange(through_pointer, false) ? "->" : ".") + field->name;
            path.offset += field->offset;
            path.type = field->type;
            path.field = field;
        } else {
            break;
        }
    }
    if (through_pointer) path.text = "*" + object.handle;
    return path;
}

std::string title_of(const Object& object) {
    if (object.is_variable() || object.handle.starts_with('(')) return object.handle;
    return object.is_in_container ? object.handle + "[…]" : "*" + object.handle;
}

std::string type_name_of(const Model& model, const Object& object) {
    const trace::Type& element = model.type(object.element);
    if (element.size == 0) return "bytes";
    const std::uint64_t count = model.element_count(object);
    if (object.is_variable() || count <= 1) return element.name;
    std::string name = element.name;
    return name.insert(element.kind == TypeKind::array ? std::min(name.find('['), name.size()) : name.size(),
                       fmt::format("[{}]", count));
}

}  // namespace structlab::analysis
