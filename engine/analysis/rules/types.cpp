// Bytes of one type that a copy or a launch hands over as another.
#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

using trace::TypeKind;

constexpr std::size_t most_compared = 48;

struct Clash {
    Leaf from;
    Leaf to;
};

bool is_integer(const trace::Type& type) {
    return type.kind == TypeKind::signed_integer || type.kind == TypeKind::unsigned_integer ||
           type.kind == TypeKind::enumeration;
}

// Bytes and unions may hold anything, and unsigned words are how programs carry bits on purpose.
bool clash(const trace::Type& from, const trace::Type& to, bool to_member) {
    const auto is_raw = [](const trace::Type& type) {
        return type.size <= 1 || type.kind == TypeKind::overlay || type.kind == TypeKind::unknown;
    };
    if (is_raw(from) || is_raw(to)) return false;
    if (from.is_address() || to.is_address()) {
        const trace::Type& other = from.is_address() ? to : from;
        return !other.is_address() && !(is_integer(other) && other.size == sizeof(void*));
    }
    if (from.kind == TypeKind::unsigned_integer || to.kind == TypeKind::unsigned_integer)
        return to_member && from.size > to.size;
    return is_integer(from) != is_integer(to) || from.size != to.size;
}

std::vector<Leaf> leaves_in(const Model& model, Place place, std::uint64_t size) {
    std::vector<Leaf> leaves;
    for_each_leaf(model, *place.object, place.offset, place.offset + size, false, [&](Leaf leaf) {
        leaf.offset -= place.offset;
        leaves.push_back(leaf);
        return leaves.size() < most_compared;
    });
    return leaves;
}

std::optional<Clash> first_clash(const Model& model, const std::vector<Leaf>& from, const std::vector<Leaf>& to) {
    for (const Leaf& target : to) {
        const auto source = std::ranges::find(from, target.offset, &Leaf::offset);
        const auto is_bits = [](const Leaf& leaf) { return leaf.field != nullptr && leaf.field->bit_count != 0; };
        if (source != from.end() && !is_bits(*source) && !is_bits(target) &&
            clash(model.type(source->type), model.type(target.type), target.field != nullptr && target.field->declared))
            return Clash{*source, target};
    }
    return std::nullopt;
}

bool is_comparable(const Model& model, Place place, Time time) {
    return place && place.object->is_alive(time) && !place.object->is_mixed && place.offset < place.object->size() &&
           (place.object->is_variable() || place.offset == place.object->first ||
            model.type(place.object->element).has_fields());
}

void check_copy(Inquiry& inquiry, const Timed<trace::Transfer>& transfer) {
    const Model& model = inquiry.model;
    const Place source = model.place_at(transfer->source, transfer.time);
    const Place target = model.place_at(transfer->target, transfer.time);
    const Line at = inquiry.line_of(transfer.step);
    if (model.asking_step(transfer.step).call == nullptr || !is_comparable(model, source, transfer.time) ||
        !is_comparable(model, target, transfer.time))
        return;
    if (!inquiry.is_first("copy types", at, std::uint64_t{source.object->element} << 32 | target.object->element))
        return;
    const auto found =
        first_clash(model, leaves_in(model, source, transfer->size), leaves_in(model, target, transfer->size));
    if (!found) return;
    const Place from{source.object, source.offset + found->from.offset};
    const Place to{target.object, target.offset + found->to.offset};
    const trace::Type& from_type = model.type(found->from.type);
    const trace::Type& to_type = model.type(found->to.type);
    const trace::Type* from_container = path_of(model, from).container;
    const trace::Type* to_container = path_of(model, to).container;
    Finding& finding = inquiry.add("type-mismatch", transfer, at);
    finding.path = inquiry.name(to);
    finding.message = fmt::format("{} copied {}, of type {}, into {}, of type {}", inquiry.call_name(transfer.step),
                                  inquiry.name(from), (from_container != nullptr ? *from_container : from_type).name,
                                  finding.path, (to_container != nullptr ? *to_container : to_type).name);
    finding.fix =
        "A copy moves bytes and converts nothing. Give both ends the same type, or convert on the host first.";
    finding.on_hardware = "A real GPU gives no error, only wrong values.";
    finding.focus.target = to;
    finding.subjects = {target.object};
    if (from_container != nullptr || to_container != nullptr) {
        const Object& holder = from_container != nullptr ? *source.object : *target.object;
        const trace::Type& element = model.type(holder.element);
        const bool is_row_of_them =
            is_opaque(model.type(innermost_element(model, holder.element))) &&
            (holder.is_in_container || model.element_count(holder) > 1 || element.kind == TypeKind::array);
        finding.lesson = "std-containers";
        finding.fix = is_row_of_them
                          ? fmt::format(
                                "The elements of {} are containers themselves, each with a block of its own. "
                                "Flatten them into one array, or copy each one's data() by itself.",
                                holder.handle)
                          : "That is the container object itself, not its elements. Pass .data().";
    } else if (from_type.is_address() != to_type.is_address()) {
        const Place pointer = from_type.is_address() ? from : to;
        const bool is_lone = pointer.object->is_variable() && pointer.object->size() == sizeof(void*);
        finding.lesson = is_lone ? "symbol-not-address" : "pointer-to-pointer";
        finding.fix = is_lone ? fmt::format(
                                    "The copy reaches the pointer {} itself, and not what it points to. Check the & in "
                                    "its arguments.",
                                    pointer.object->handle)
                              : "A table of row pointers and a flat block of numbers are different things. Keep the "
                                "data in one flat array, or copy row by row.";
    }
    inquiry.tell_allocation(finding, *source.object);
    inquiry.tell(finding, at, transfer.step,
                 fmt::format("copied {} of it to {}, which holds {}.", counted(transfer->size, "byte"),
                             title_of(*target.object), type_name_of(model, *target.object)));
}

// An array of a derived struct converts silently to a pointer to its base, whose elements are closer together.
bool steps_by_base(const Model& model, const Timed<trace::Launch>& launch, const Object& array,
                   const trace::Type& pointee) {
    const trace::Type& element = model.type(array.element);
    const bool is_base = std::ranges::any_of(element.fields, [&](const trace::Field& field) {
        return field.kind == trace::FieldKind::base && field.name == pointee.name;
    });
    return is_base && element.size > pointee.size && model.element_count(array) > 1 &&
           std::ranges::any_of(model.touches, [&](const auto& touch) {
               return model.steps[touch.step]->issued == launch.step && touch->object == array.birth->id &&
                      touch->high > element.size;
           });
}

void check_launch(Inquiry& inquiry, const Timed<trace::Launch>& launch) {
    const Model& model = inquiry.model;
    for (const trace::ObjectId id : launch->arguments) {
        const Object& argument = *model.object(id);
        const trace::Type& pointer = model.type(argument.element);
        if (pointer.kind != TypeKind::pointer || !launch->declared) continue;
        const Place place = model.place_at(model.read({&argument, 0}, sizeof(void*), launch.time).bits, launch.time);
        if (!is_comparable(model, place, launch.time) || place.object->is_host_only() ||
            model.type(place.object->element).on_device)
            continue;
        // Memory that holds nothing yet can be used as any type.
        if (model.last_write(place, launch.time) == nullptr ||
            !inquiry.is_first("launch types", inquiry.line_of(launch.step), pointer.target))
            continue;
        const bool is_sliced = steps_by_base(model, launch, *place.object, model.type(pointer.target));
        if (!is_sliced && model.type(pointer.target).name ==
                              model.type(path_of(model, place, model.type(pointer.target).size).type).name)
            continue;
        const auto found = first_clash(model, leaves_in(model, place, model.type(pointer.target).size),
                                       leaves_of(model, pointer.target, most_compared));
        if (!found && !is_sliced) continue;
        const Clash seen = found.value_or(Clash{{.type = place.object->element}, {.type = pointer.target}});
        Finding& finding = inquiry.add("type-mismatch", launch, inquiry.line_of(launch.step));
        finding.severity = Severity::warning;
        finding.path = place.object->handle;
        finding.message = fmt::format("{} takes {} as {}, but {} holds {}", launch->kernel, argument.handle,
                                      pointer.name, title_of(*place.object), type_name_of(model, *place.object));
        finding.fix =
            "A conversion changes the pointer's type and not the data. Give the kernel the type that the memory holds.";
        if (model.type(pointer.target).is_address()) {
            finding.lesson = "pointer-to-pointer";
            finding.fix =
                "A cast does not turn a flat block into a table of row pointers. Let the kernel take a flat pointer, "
                "and index it with row * width + column, or build a table of device addresses.";
        }
        finding.focus = {{&argument, 0}, place, "another type"};
        finding.subjects = {place.object};
        inquiry.tell_allocation(finding, *place.object);
        inquiry.tell(finding, finding.symptom, launch.step,
                     fmt::format("passed it as {}, so its {} values are read as {}.", pointer.name,
                                 model.type(seen.from.type).name, model.type(seen.to.type).name));
    }
}

}  // namespace

void find_type_mismatches(Inquiry& inquiry) {
    for (const auto& transfer : inquiry.model.transfers) {
        if (transfer->source != 0) check_copy(inquiry, transfer);
    }
    for (const auto& launch : inquiry.model.launches) check_launch(inquiry, launch);
}

}  // namespace structlab::analysis
