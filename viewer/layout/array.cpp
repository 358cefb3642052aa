#include "viewer/layout/array.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/rows.h"

namespace structlab::viewer {
namespace {

using analysis::Leaf;
using analysis::Model;
using analysis::Object;
using analysis::Place;
using analysis::Value;
using trace::TypeKind;

constexpr std::size_t most_members = 64;

Array array_of(const Model& model, Place start, trace::TypeId element, std::uint64_t count) {
    const Object& object = *start.object;
    Array array{.start = start, .element = element, .count = count, .dimensions = {count}};
    for (; model.type(array.element).kind == TypeKind::array; array.element = model.type(array.element).target) {
        array.dimensions.push_back(model.type(array.element).count);
        array.count *= array.dimensions.back();
    }
    array.stride = std::max<std::uint64_t>(model.type(array.element).size, 1);
    array.count = std::min(array.count, (object.size() - std::min(start.offset, object.size())) / array.stride);
    const std::uint64_t size = array.count * array.stride;
    const bool is_all = start.offset == object.first && size + array.stride > object.size() - object.first;
    const trace::Birth& birth = *object.birth;
    if (is_all && birth.row_bytes >= array.stride && birth.pitch >= birth.row_bytes && object.size() >= birth.pitch) {
        array.pitch = birth.pitch;
        array.dimensions = {object.size() / birth.pitch, birth.row_bytes / array.stride};
        array.count = array.dimensions[0] * array.dimensions[1];
    }
    array.name = is_all ? analysis::title_of(object) : analysis::path_of(model, start, size).text;
    if (!model.type(array.element).has_fields()) {
        array.members = {{{0, array.element}, {}}};
        return array;
    }
    const std::string outer = analysis::path_of(model, start, array.stride).text;
    for (const Leaf& leaf : analysis::leaves_of(model, array.element, most_members)) {
        if (leaf.offset >= array.stride) break;
        const std::string path = analysis::path_of(model, {&object, start.offset + leaf.offset}).text;
        std::string name = path.starts_with(outer) ? path.substr(outer.size()) : "";
        if (leaf.field != nullptr && (name.empty() || leaf.field->bit_count != 0)) name = "." + leaf.field->name;
        array.members.push_back({leaf, name});
    }
    return array;
}

// The bits of its value, and how many there are.
std::pair<std::uint64_t, std::uint64_t> bits_of_leaf(const Model& model, const Leaf& leaf, std::uint64_t bits) {
    if (leaf.field == nullptr || leaf.field->bit_count == 0 || leaf.field->bit_count >= 64)
        return {bits, 8 * size_of_leaf(model, leaf)};
    return {bits >> leaf.field->bit_offset & ((std::uint64_t{1} << leaf.field->bit_count) - 1), leaf.field->bit_count};
}

double number_of_leaf(const Model& model, const Leaf& leaf, std::uint64_t stored) {
    const trace::Type& type = model.type(leaf.type);
    const auto [bits, count] = bits_of_leaf(model, leaf, stored);
    if (type.is_address()) return bits != 0 ? 1 : 0;
    if (type.kind == TypeKind::real)
        return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
    const bool is_signed = type.kind == TypeKind::signed_integer || type.kind == TypeKind::character;
    return is_signed ? static_cast<double>(static_cast<std::int64_t>(bits << (64 - count)) >> (64 - count))
                     : static_cast<double>(bits);
}

}  // namespace

std::uint64_t size_of_leaf(const Model& model, const Leaf& leaf) {
    if (leaf.field != nullptr && leaf.field->bit_count != 0)
        return (leaf.field->bit_offset + leaf.field->bit_count + 7) / 8;
    return std::max<std::uint64_t>(model.type(leaf.type).size, 1);
}

std::uint64_t Array::offset_of(std::uint64_t index) const {
    if (pitch == 0) return start.offset + index * stride;
    return start.offset + index / dimensions[1] * pitch + index % dimensions[1] * stride;
}

std::uint64_t Array::index_at(std::uint64_t offset) const {
    const std::uint64_t into = offset - std::min(offset, start.offset);
    if (pitch == 0) return std::min(into / stride, count - 1);
    return std::min(into / pitch * dimensions[1] + std::min(into % pitch / stride, dimensions[1] - 1), count - 1);
}

Part Array::part_of(std::uint64_t index, std::size_t member) const {
    const Leaf& leaf = members[member].leaf;
    return {.place = {start.object, offset_of(index) + leaf.offset},
            .size = members[member].size,
            .type = leaf.type,
            .field = leaf.field};
}

std::uint64_t Array::natural_columns() const {
    if (dimensions.size() > 1) return dimensions.back();
    const auto root = static_cast<std::uint64_t>(std::llround(std::sqrt(count)));
    if (root * root == count && count >= 64) return root;
    return count <= 200 ? std::min<std::uint64_t>(count, 10) : std::bit_ceil(root);
}

std::optional<Array> array_at(const Model& model, Place place, bool is_whole) {
    const Object& object = *place.object;
    std::optional<Array> found;
    const auto consider = [&](std::uint64_t start, trace::TypeId element, std::uint64_t count) {
        Array array = array_of(model, {&object, start}, element, count);
        for (Array::Member& member : array.members) member.size = size_of_leaf(model, member.leaf);
        if (array.count > 1 && !array.members.empty()) found = std::move(array);
    };
    trace::TypeId type = object.element;
    std::uint64_t start = object.first;
    if (model.type(type).size == 0) consider(0, 0, object.size());
    if (!object.is_variable() && model.element_count(object) > 1) consider(start, type, model.element_count(object));
    for (bool has_array = found.has_value(); !(found && is_whole); has_array = false) {
        if (!has_array && model.type(type).kind == TypeKind::array)
            consider(start, model.type(type).target, model.type(type).count);
        type = analysis::innermost_element(model, type);
        const trace::Type& record = model.type(type);
        if (record.kind != TypeKind::record || record.size == 0 || (found && is_whole)) break;
        start += (place.offset - std::min(place.offset, start)) / record.size * record.size;
        const auto field = std::ranges::find_if(record.fields, [&](const trace::Field& each) {
            const trace::Type& inner = model.type(each.type);
            return is_whole ? inner.kind == TypeKind::array : place.offset - start - each.offset < inner.size;
        });
        if (field == record.fields.end()) break;
        start += field->offset;
        type = field->type;
    }
    return found || is_whole ? found : array_at(model, {&object, 0}, true);
}

ArrayValues::ArrayValues(const Model& model, const Array& array, trace::StepIndex step)
    : model_(&model),
      array_(array),
      time_(std::min(model.steps[step].end, array.start.object->death.time)),
      end_(std::min(analysis::end_of_kept(*array.start.object), array.offset_of(array.count - 1) + array.stride)),
      bytes_(model, *array.start.object, time_, array.start.offset, end_),
      is_written_past_end_(time_ > model.detail_ends ||
                           std::ranges::any_of(array.start.object->writes, [&](const analysis::Write& write) {
                               return write.time < time_ && (write->offset + write->size > end_ ||
                                                             write->writer == trace::Writer::nearby_statement);
                           })) {
    find_changes(step);
}

// Where a store does not say just which bytes it wrote, those count that differ from the step before.
void ArrayValues::find_changes(trace::StepIndex step) {
    const Object& object = *array_.start.object;
    std::optional<analysis::ObjectBytes> before;
    for (const analysis::Write& write : analysis::during(object.writes, step)) {
        if (write->writer == trace::Writer::glimpse) continue;
        if (write->is_summary && !before)
            before.emplace(*model_, object, model_->steps[step].begin, array_.start.offset, end_);
        changed_.resize(end_);
        const auto differs = [&](std::uint64_t byte) {
            const Value earlier = before->read(byte, 1);
            const Value now = bytes_.read(byte, 1);
            return earlier.state != Value::State::unrecorded &&
                   (earlier.state != now.state || earlier.bits != now.bits);
        };
        const trace::Run run = write->run();
        for (std::uint64_t piece = 0, start = run.start; piece < run.count && start < end_;
             ++piece, start += run.stride) {
            for (std::uint64_t byte = start; byte < std::min(start + run.size, end_); ++byte)
                changed_[byte] = changed_[byte] || !write->is_summary || differs(byte);
        }
    }
}

Value ArrayValues::read(std::uint64_t offset, const Leaf& leaf) const {
    if (offset >= end_) return {is_written_past_end_ ? Value::State::unrecorded : Value::State::unwritten};
    return bytes_.read(offset, size_of_leaf(*model_, leaf));
}

GridCell ArrayValues::cell(std::uint64_t index, std::size_t member) const {
    if (index >= array_.count) return {GridCell::State::absent};
    const Leaf& leaf = array_.members[member].leaf;
    const std::uint64_t offset = array_.offset_of(index) + leaf.offset;
    const Value value = read(offset, leaf);
    if (value.state == Value::State::unwritten) return {GridCell::State::unwritten};
    if (value.state == Value::State::unrecorded) return {GridCell::State::unrecorded};
    GridCell cell{.number = number_of_leaf(*model_, leaf, value.bits),
                  .is_address = model_->type(leaf.type).is_address()};
    for (std::uint64_t byte = offset; byte < offset + array_.members[member].size && byte < changed_.size(); ++byte)
        cell.is_changed |= changed_[byte];
    return cell;
}

std::string ArrayValues::text(std::uint64_t index, std::size_t member) const {
    const Leaf& leaf = array_.members[member].leaf;
    const std::uint64_t offset = array_.offset_of(index) + leaf.offset;
    const Value value = read(offset, leaf);
    if (!value.is_known()) return value.state == Value::State::unwritten ? "?" : "…";
    if (model_->type(leaf.type).is_address()) {
        const std::string text = analysis::show_scalar(*model_, {array_.start.object, offset}, leaf.type, time_).text;
        return text.substr(0, text.find(" 0x"));
    }
    const auto [bits, count] = bits_of_leaf(*model_, leaf, value.bits);
    return analysis::number_in_words(model_->type(leaf.type), bits, count);
}

std::uint64_t ArrayValues::count_kept() const { return end_ > array_.start.offset ? array_.index_at(end_ - 1) + 1 : 0; }

}  // namespace structlab::viewer
