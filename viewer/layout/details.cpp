#include "viewer/layout/details.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/contents.h"
#include "analysis/rows.h"
#include "analysis/shape.h"
#include "base/words.h"

namespace structlab::viewer {
namespace {

using analysis::Model;
using analysis::Place;
using analysis::Shown;

constexpr std::uint64_t bytes_searched = 256;

trace::Line last_written(const Model& model, const Part& part, analysis::Time time) {
    const analysis::Write* latest = nullptr;
    for (std::uint64_t index = 0; index < std::min(part.size, bytes_searched); ++index) {
        const analysis::Write* write = model.last_write({part.place.object, part.place.offset + index}, time);
        if (write != nullptr && (latest == nullptr || write->time > latest->time)) latest = write;
    }
    if (latest == nullptr || (*latest)->is_summary) return {};
    return (*latest)->at ? (*latest)->at : model.steps[latest->step]->at;
}

std::string name_of(const Model& model, const Part& part) {
    if (part.is_whole) return analysis::title_of(*part.place.object);
    if (part.type == 0 && part.place.object->element != 0)
        return "padding in " + analysis::title_of(*part.place.object);
    const analysis::Path path = analysis::path_of(model, part.place, part.size);
    if (part.field == nullptr || part.field == path.field || part.field->kind == trace::FieldKind::base)
        return path.text;
    // Bit-fields and the members of a union share their bytes, and a lone member is as large as its struct.
    if (path.field != nullptr && path.type != 0 && !model.type(path.type).has_fields() &&
        path.text.ends_with(path.field->name))
        return path.text.substr(0, path.text.size() - path.field->name.size()) + part.field->name;
    return path.text.starts_with('*') ? path.text.substr(1) + "->" + part.field->name
                                      : path.text + "." + part.field->name;
}

}  // namespace

std::string name_of_target(const Model& model, Place target, trace::TypeId pointer) {
    return analysis::path_of(model, target,
                             target.offset == 0 ? target.object->size() : model.type(model.type(pointer).target).size)
        .text;
}

Details details_of(const Model& model, const Part& part, analysis::Time time) {
    const analysis::Object& object = *part.place.object;
    time = std::min(time, object.death.time);
    const trace::Type& type = model.type(part.type);
    Details details{.name = name_of(model, part),
                    .declared = part.field != nullptr && part.field->declared ? part.field->declared : object.birth->at,
                    .written = last_written(model, part, time)};
    details.summary = details.name + ": ";
    if (part.is_whole || part.type != 0)
        details.summary += (part.is_whole ? analysis::type_name_of(model, object) : type.name) + ", ";
    details.summary += analysis::size_in_words(part.size);
    if (part.is_whole) details.summary += ", " + analysis::region_of(object);
    if (part.is_whole || part.type == 0 || type.kind == trace::TypeKind::array) return details;
    analysis::Row row{.offset = part.place.offset, .size = part.size, .type = part.type, .field = part.field};
    if (type.has_fields() && !analysis::is_opaque(type) && type.fields.size() > 4) return details;
    if (type.has_fields()) {
        const auto is_scalar = [&](const trace::Field& field) { return model.type(field.type).is_number(); };
        if (!analysis::is_opaque(type) && !std::ranges::all_of(type.fields, is_scalar)) return details;
        row.pointer = analysis::first_pointer_in(model, part.place, part.size);
    }
    const Shown shown = analysis::show_row(model, object, row, time);
    constexpr base::Words<Shown::State, 3> states{{{Shown::State::unwritten, ", never written"},
                                                   {Shown::State::unrecorded, ", not recorded"},
                                                   {Shown::State::outside, ", outside the allocation"}}};
    details.summary += shown.state == Shown::State::known ? " = " + shown.text : base::word_for(states, shown.state);
    details.target = shown.target;
    if (shown.target) details.summary += " → " + name_of_target(model, shown.target, part.type);
    return details;
}

std::string byte_in_hex(const Model& model, Place place, analysis::Time time) {
    time = std::min(time, place.object->death.time);
    const analysis::Value value = analysis::read_kept(model, place, 1, time);
    // On the host, the filler in an unset variable is recognised by the word.
    const bool is_filler =
        analysis::read_kept(model, {place.object, place.offset & ~std::uint64_t{3}}, 4, time).state ==
        analysis::Value::State::unwritten;
    if (value.state == analysis::Value::State::unwritten || is_filler) return "??";
    return value.is_known() ? fmt::format("{:02x}", value.bits) : "..";
}

}  // namespace structlab::viewer
