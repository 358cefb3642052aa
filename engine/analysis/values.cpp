// Values in words.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "analysis/contents.h"
#include "analysis/rows.h"
#include "analysis/shape.h"
#include "base/words.h"

namespace structlab::analysis {
namespace {

using trace::TypeKind;

std::int64_t sign_extended(std::uint64_t bits, std::uint64_t count) {
    const std::uint64_t unused = 64 - std::clamp<std::uint64_t>(count, 1, 64);
    return static_cast<std::int64_t>(bits << unused) >> unused;
}

std::string real_in_words(double value) {
    const std::string text = fmt::format("{:.5g}", value);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string number_in_words(const trace::Type& type, std::uint64_t bits, std::uint64_t count) {
    switch (type.kind) {
        case TypeKind::signed_integer: return std::to_string(sign_extended(bits, count));
        case TypeKind::boolean: return bits > 1 ? std::to_string(bits) : std::array{"false", "true"}[bits];
        case TypeKind::character:
            return bits >= ' ' && bits < 127 ? fmt::format("'{}'", static_cast<char>(bits))
                                             : std::to_string(sign_extended(bits, count));
        case TypeKind::real:
            if (type.size == 4) return real_in_words(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
            return real_in_words(std::bit_cast<double>(bits));
        case TypeKind::enumeration: {
            const auto named = std::ranges::find_if(type.enumerators, [&](const trace::Enumerator& each) {
                return sign_extended(static_cast<std::uint64_t>(each.value), count) == sign_extended(bits, count);
            });
            return named != type.enumerators.end() ? named->name : std::to_string(sign_extended(bits, count));
        }
        case TypeKind::unsigned_integer: return std::to_string(bits);
        default: return fmt::format("{:02x}", bits);
    }
}

namespace {

// The middle digits of an address say nothing that its two ends do not.
std::string short_address(std::uint64_t address) {
    return address >> 40 == 0 ? fmt::format("{:#x}", address)
                              : fmt::format("{:#x}…{:06x}", address >> 40, address & 0xFFFFFF);
}

void describe_pointer(const Model& model, const trace::Type& type, std::uint64_t address, Time time, Shown& shown) {
    // A base class that the host never uses is not described either, but its objects are the program's own.
    const Object* target = model.object_at(address, time);
    if (model.type(type.target).has_fields() && model.type(type.target).size == 0 && address != 0 &&
        (target == nullptr || target->storage() != Storage::device_heap)) {
        shown.text = "handle";
        return;
    }
    const Lead lead = model.lead_of(address, time);
    shown.lead = lead;
    shown.target = model.place_at(address, time);
    shown.dangles = shown.target && !shown.target.object->is_alive(time);
    // The stack also holds temporaries that no variable describes.
    if (shown.dangles && shown.target.object->storage() == Storage::stack) {
        const Object& gone = *shown.target.object;
        shown.dangles = std::ranges::any_of(gone.holders, [&](const Holding* holding) {
            return holding->spans(time) && holding->from < gone.death.time;
        });
        if (!shown.dangles) shown.target = {};
    }
    constexpr base::Words<Lead, 7> words{{{Lead::null, "null"},
                                          {Lead::unset, "never set"},
                                          {Lead::host, "host"},
                                          {Lead::device, "device"},
                                          {Lead::host_code, "host code"},
                                          {Lead::device_code, "device code"},
                                          {Lead::nowhere, "invalid"}}};
    shown.text = base::word_for(words, lead);
    if (lead == Lead::both) shown.text = shown.target.object->storage() == Storage::managed ? "managed" : "pinned";
    if (shown.dangles) shown.text = shown.target.object->is_variable() ? "dangling" : "freed";
    if (address != 0 && lead != Lead::unset) shown.text += " " + short_address(address);
}

Shown show_container(const Model& model, const Object& object, const Row& row, Time time) {
    if (!row.pointer) return {"{…}"};
    const Place place{&object, *row.pointer};
    const auto leaf = leaf_at(model, place);
    Shown shown = show_scalar(model, place, leaf ? leaf->type : 0, time);
    if (const std::string& name = model.type(row.type).name;
        name.starts_with("std::vector<") && !name.starts_with("std::vector<bool")) {
        const std::uint64_t stride = leaf ? model.type(model.type(leaf->type).target).size : 0;
        const std::uint64_t bytes =
            model.read({&object, place.offset + 8}, 8, time).bits - model.read(place, 8, time).bits;
        if (shown.lead == Lead::null) shown.text = "empty";
        if (shown.target && stride != 0 && bytes <= shown.target.object->size())
            shown.text = fmt::format("size {}, {}", bytes / stride, shown.text);
    }
    if (model.type(row.type).name != "std::string" || !shown.target) return shown;
    std::string text;
    for (Place at = shown.target; text.size() < 18; ++at.offset) {
        const Value character = model.read(at, 1, time);
        if (!character.is_known() || character.bits == 0) break;
        text += character.bits >= ' ' && character.bits < 127 ? static_cast<char>(character.bits) : '?';
    }
    if (shown.target.object == &object) return {'"' + text + '"'};
    return shown;
}

}  // namespace

Shown show_scalar(const Model& model, Place place, TypeId id, Time time, const trace::Field* field) {
    const trace::Type& type = model.type(id);
    const bool is_bit_field = field != nullptr && field->bit_count != 0;
    const std::uint64_t size =
        is_bit_field ? (field->bit_offset + field->bit_count + 7) / 8 : std::max<std::uint64_t>(type.size, 1);
    if (place.offset >= place.object->size() || size > place.object->size() - place.offset)
        return {"no room", Shown::State::outside};
    const Value value = read_kept(model, place, size, time);
    if (value.state == Value::State::unrecorded) return {"…", Shown::State::unrecorded};
    if (value.state == Value::State::unwritten) {
        return type.is_address() ? Shown{"never set", Shown::State::unwritten, Lead::unset}
                                 : Shown{"?", Shown::State::unwritten};
    }
    Shown shown;
    if (type.is_address()) {
        describe_pointer(model, type, value.bits, time, shown);
        const bool is_vtable = field != nullptr && field->kind == trace::FieldKind::vtable;
        if (is_vtable && (shown.lead == Lead::host || shown.lead == Lead::device))
            shown.text.insert(shown.text.find(' '), " vtable");
    } else if (is_bit_field && field->bit_count < 64) {
        shown.text = number_in_words(
            type, value.bits >> field->bit_offset & ((std::uint64_t{1} << field->bit_count) - 1), field->bit_count);
    } else {
        shown.text = number_in_words(type, value.bits, 8 * size);
    }
    return shown;
}

Shown show_row(const Model& model, const Object& object, const Row& row, Time time) {
    const trace::Type& type = model.type(row.type);
    if (row.kind == Row::Kind::padding)
        return {size_in_words(row.size), row.offset >= object.size() ? Shown::State::outside : Shown::State::known};
    if (row.kind == Row::Kind::heading) return {type.kind == TypeKind::overlay ? "union " + type.name : type.name};
    if (row.kind != Row::Kind::value) return {};
    if (!type.has_fields() || row.offset >= object.size())
        return show_scalar(model, {&object, row.offset}, row.type, time, row.field);
    if (is_opaque(type)) return show_container(model, object, row, time);
    Shown whole{"{", Shown::State::unwritten};
    for (const trace::Field& field : type.fields) {
        const Shown part = show_scalar(model, {&object, row.offset + field.offset}, field.type, time, &field);
        whole.text += (whole.text.size() > 1 ? ", " : "") + part.text;
        if (part.state != Shown::State::unwritten) whole.state = part.state;
    }
    whole.text += "}";
    return whole;
}

}  // namespace structlab::analysis
