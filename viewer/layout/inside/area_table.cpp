#include "viewer/layout/inside/area_table.h"

#include <bit>
#include <cmath>
#include <map>

#include "viewer/layout/array.h"

namespace structlab::viewer {
namespace {

constexpr std::size_t most_table_members = 256;
constexpr std::uint64_t most_rows_of_one_member = 8;  // more are wrapped, as numbers are
constexpr std::uint64_t most_members_across_one_struct = 3;
constexpr std::size_t accesses_asked_for_width = 256;

// How many elements lie between those that two threads reach in one instruction, if their y differs by one. A block
// whose rows are whole warps shows this between warps.
std::uint64_t width_by_threads(const analysis::Block& block, const analysis::Object& object, std::uint64_t stride) {
    if (block.size[1] < 2) return 0;
    std::map<std::tuple<trace::Line, std::ptrdiff_t, std::uint32_t>, std::uint64_t> reached;
    std::size_t asked = 0;
    for (const trace::MemoryAccess& access : block.record->accesses) {
        if (access.is_others != 0 || access.base - object.birth->address >= object.size()) continue;
        if (++asked > accesses_asked_for_width) break;
        const trace::WarpStep& step = block.step(access.step);
        const std::ptrdiff_t ordinal = &access - block.accesses_in({access.step, access.step}).data();
        for (unsigned lane = 0; lane < trace::lane_count; ++lane) {
            if ((access.lanes >> lane & 1) == 0) continue;
            const std::uint32_t thread = step.warp * trace::lane_count + lane;
            const std::uint64_t address = block.record->address_of(access, lane);
            const auto above = reached.find({step.at, ordinal, thread - block.size[0]});
            const bool is_first = reached.try_emplace({step.at, ordinal, thread}, address).second;
            if (!is_first || above == reached.end() || address <= above->second) continue;
            if (const std::uint64_t apart = (address - above->second) / stride;
                apart > 1 && apart < object.size() / stride)
                return apart;
            const auto beside = reached.find({step.at, ordinal, thread - 1});
            if (beside != reached.end() && address > beside->second + stride && thread % block.size[0] != 0)
                return (address - beside->second) / stride;
        }
    }
    return 0;
}

std::uint64_t usual_width(std::uint64_t count) {
    if (count <= 64) return std::min<std::uint64_t>(count, 8);
    return std::max<std::uint64_t>(std::bit_floor(static_cast<std::uint64_t>(std::sqrt(count))), 8);
}

}  // namespace

AreaTable::AreaTable(const analysis::Block& block, const analysis::Object& shown, std::uint64_t width)
    : object(&shown), model_(&block.model) {
    const trace::TypeId id = analysis::innermost_element(*model_, shown.element);
    const trace::Type& element = model_->type(id);
    stride_ = std::max<std::uint64_t>(element.size, 1);
    count_ = shown.size() / stride_;
    leaves_ = analysis::leaves_of(*model_, id, most_table_members);
    std::erase_if(leaves_, [&](const analysis::Leaf& leaf) { return leaf.offset >= stride_; });
    if (leaves_.empty()) leaves_ = {{}};
    if (element.has_fields() && (leaves_.size() > 1 || count_ <= most_rows_of_one_member)) {
        for (const analysis::Leaf& leaf : leaves_)
            members.push_back(analysis::path_in(*model_, "", id, leaf.offset).text);
        for (std::string& name : members) name.erase(0, name.starts_with('.') ? 1 : 0);
        rows = std::max<std::uint64_t>(count_, 1);
        columns = leaves_.size();
        is_one_struct = rows == 1 && columns > most_members_across_one_struct;
        if (is_one_struct) std::swap(rows, columns);
        return;
    }
    const trace::Type* row = &model_->type(shown.element);
    const bool is_nested = row->kind == trace::TypeKind::array && (!shown.is_variable() || row->target != id);
    while (row->kind == trace::TypeKind::array && row->target != id) row = &model_->type(row->target);
    if (width == 0) width = is_nested ? row->count : width_by_threads(block, shown, stride_);
    columns =
        std::clamp<std::uint64_t>(width != 0 ? width : usual_width(count_), 1, std::max<std::uint64_t>(count_, 1));
    rows = std::max<std::uint64_t>((count_ + columns - 1) / columns, 1);
}

std::string AreaTable::row_label(std::uint64_t row) const {
    if (is_one_struct) return "." + members[row];
    const std::uint64_t index = row * (members.empty() ? columns : 1) - object->first / stride_;
    return "[" + std::to_string(static_cast<std::int64_t>(index)) + "]";
}

std::optional<Element> AreaTable::at(CellIndex cell) const {
    if (cell.row >= rows || cell.column >= columns) return std::nullopt;
    if (is_one_struct) std::swap(cell.row, cell.column);
    const std::uint64_t index = members.empty() ? cell.row * columns + cell.column : cell.row;
    if (index >= count_) return std::nullopt;
    const analysis::Leaf& leaf = leaves_[members.empty() ? 0 : cell.column];
    return Element{{object, index * stride_ + leaf.offset}, leaf.type, leaf.field, size_of_leaf(*model_, leaf)};
}

std::optional<CellIndex> AreaTable::cell_of(std::uint64_t offset) const {
    const std::uint64_t index = offset / stride_;
    if (index >= count_) return std::nullopt;
    if (members.empty()) return CellIndex{index / columns, index % columns};
    const auto after = std::ranges::upper_bound(leaves_, offset % stride_, {}, &analysis::Leaf::offset);
    const auto member = static_cast<std::uint64_t>(std::max<std::ptrdiff_t>(after - leaves_.begin() - 1, 0));
    return is_one_struct ? CellIndex{member, 0} : CellIndex{index, member};
}

}  // namespace structlab::viewer
