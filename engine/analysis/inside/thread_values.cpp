#include "analysis/inside/thread_values.h"

#include <fmt/format.h>

#include <bit>

#include "analysis/rows.h"

namespace structlab::analysis {
namespace {

constexpr std::uint64_t most_listed_elements = 16;
constexpr std::size_t longest_value = 1000;

std::string with_point(const std::string& real) {
    return real.find_first_of(".en") == std::string::npos ? real + ".0" : real;
}

// The toolkit declares these as structs around their bits.
bool is_short_real(const trace::Type& type) { return type.name == "__half" || type.name == "__nv_bfloat16"; }

float short_real(const trace::Type& type, std::uint16_t bits) {
    if (type.name == "__half") return static_cast<float>(std::bit_cast<_Float16>(bits));
    return std::bit_cast<float>(std::uint32_t{bits} << 16);
}

}  // namespace

std::string exact_number(const trace::Type& type, std::uint64_t bits, const trace::Field* field) {
    if (field != nullptr && field->bit_count != 0 && field->bit_count < 64)
        return number_in_words(type, bits >> field->bit_offset & ((std::uint64_t{1} << field->bit_count) - 1),
                               field->bit_count);
    if (type.kind == trace::TypeKind::character && type.name != "char") {
        const bool is_signed = type.name == "signed char" || type.name == "int8_t";
        return is_signed ? std::to_string(static_cast<std::int8_t>(bits)) : std::to_string(bits);
    }
    if (type.kind != trace::TypeKind::real) return number_in_words(type, bits, 8 * type.size);
    if (type.size == sizeof(float))
        return with_point(fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
    return with_point(fmt::to_string(std::bit_cast<double>(bits)));
}

bool is_cooperative_group(const Model& model, const trace::Type& type) {
    return !type.declared &&
           (type.name == "thread_group" || std::ranges::any_of(type.fields, [&](const trace::Field& field) {
                return field.kind == trace::FieldKind::base && is_cooperative_group(model, model.type(field.type));
            }));
}

ThreadValues::ThreadValues(const Block& block, std::uint32_t thread, BlockStep at)
    : stack(block.stack_at(block.latest_of(thread, at).value())), block_(block), thread_(thread), at_(at) {}

ValueReader ThreadValues::reader_of(std::uint32_t activation, std::uint32_t local) const {
    return [this, activation, local](std::uint64_t offset, std::uint64_t count) {
        return block_.read_local(activation, local, offset, count, thread_, at_);
    };
}

std::string ThreadValues::pointer_text(const trace::Type& type, std::uint64_t address) const {
    const Model& model = block_.model;
    const std::uint64_t size = std::max<std::uint64_t>(model.type(type.target).size, 1);
    if (address == 0) return "null";
    for (const StackFrame& frame : stack) {
        for (const std::uint32_t id : frame.locals) {
            const trace::Local& local = block_.record->locals[id];
            const std::uint64_t offset =
                address - block_.record->activations[frame.activation].stack_address - local.stack_offset;
            if (local.is_in_stack && offset < model.type(local.type).size)
                return "&" + path_in(model, local.name, local.type, offset, size).text;
        }
    }
    const Place place = block_.place_at(address);
    if (!place || model.type(place.object->element).size == 0 ||
        (place.object->is_variable() && place.offset > place.object->size())) {
        const Lead lead = model.lead_of(address, 0);
        return lead == Lead::unset ? "never set" : fmt::format("{:#x}", address);
    }
    const std::string path = path_of(model, place, size).text;
    return path.starts_with('*') ? "&" + path.substr(1) + "[0]" : "&" + path;
}

std::string ThreadValues::text_of(TypeId id, const ValueReader& read, std::uint64_t offset,
                                  const trace::Field* field) const {
    const trace::Type& type = block_.model.type(id);
    std::string parts;
    const auto add = [&](const std::string& part) { parts += (parts.empty() ? "" : ", ") + part; };
    if (type.kind == trace::TypeKind::array) {
        std::uint64_t index = 0;
        for (; index < std::min(type.count, most_listed_elements) && parts.size() < longest_value; ++index)
            add(text_of(type.target, read, offset + index * block_.model.type(type.target).size));
        if (index < type.count) add("…");
        return "{" + parts + "}";
    }
    if (const Value bits = is_short_real(type) ? read(offset, type.size) : Value{}; bits.is_known())
        return with_point(fmt::format("{:.5g}", short_real(type, static_cast<std::uint16_t>(bits.bits))));
    if (is_cooperative_group(block_.model, type)) return "{…}";
    if (type.has_fields()) {
        for (const trace::Field& inner : type.fields) {
            if (inner.kind == trace::FieldKind::vtable || parts.size() >= longest_value) continue;
            const bool is_named = inner.kind == trace::FieldKind::member && !inner.name.empty();
            add((is_named ? inner.name + " = " : "") + text_of(inner.type, read, offset + inner.offset, &inner));
        }
        return "{" + parts + "}";
    }
    const bool is_bit_field = field != nullptr && field->bit_count != 0;
    const Value value = read(offset, is_bit_field ? (field->bit_offset + field->bit_count + 7) / 8 : type.size);
    if (!value.is_known()) return value.state == Value::State::unwritten ? "?" : "…";
    return type.is_address() ? pointer_text(type, value.bits) : exact_number(type, value.bits, field);
}

std::vector<std::pair<std::string, std::string>> ThreadValues::locals_in(const StackFrame& frame) const {
    std::vector<std::pair<std::string, std::string>> locals;
    for (const std::uint32_t id : frame.locals) {
        const trace::Local& local = block_.record->locals[id];
        std::erase_if(locals, [&](const auto& earlier) { return earlier.first == local.name; });
        locals.emplace_back(local.name, text_of(local.type, reader_of(frame.activation, id)));
    }
    return locals;
}

std::vector<FinishedLine> finished_lines(const Block& block, std::uint32_t thread) {
    std::vector<FinishedLine> lines;
    std::vector<StackFrame> before;
    BlockStep latest = 0;
    // The lines of the frames that the thread has left, or gone on in.
    const auto finish = [&](const std::vector<StackFrame>& stack) {
        std::size_t same = 0;
        while (same < std::min(before.size(), stack.size()) && before.rbegin()[same].at == stack.rbegin()[same].at &&
               before.rbegin()[same].activation == stack.rbegin()[same].activation)
            ++same;
        if (same == before.size() && same == stack.size() && same > 0) --same;
        for (std::size_t depth = before.size(); depth > same; --depth)
            lines.push_back({before.rbegin()[depth - 1].at, latest, depth});
    };
    for (const Visit visit : block.visits_of(thread)) {
        std::vector<StackFrame> stack = block.stack_at(visit.last);
        finish(stack);
        before = std::move(stack);
        latest = visit.last;
    }
    if (!before.empty()) lines.push_back({before.front().at, latest, before.size()});
    return lines;
}

}  // namespace structlab::analysis
