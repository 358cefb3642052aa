// Picking an element inside a launch, and the threads that use it.
#include "analysis/inside/traffic.h"
#include "viewer/layout/inside/inside_view.h"

namespace structlab::viewer {

void InsideView::lay_tables() {
    tables.clear();
    for (const analysis::Object& object : first->block->model.objects) {
        if (object.storage() == trace::Storage::argument || object.size() == 0) continue;
        const analysis::Object* outer =
            launch.work ? run->model.object_at(object.birth->address, run->model.steps[*launch.work].end) : nullptr;
        const std::uint64_t size =
            first->block->model.type(analysis::innermost_element(first->block->model, object.element)).size;
        const std::uint64_t pitched = outer != nullptr && size != 0 ? outer->birth->pitch / size : 0;
        const auto chosen = widths_.find(object.birth->address);
        tables.emplace_back(*first->block, object, chosen != widths_.end() ? chosen->second : pitched);
    }
}

const AreaTable* InsideView::table_of(const analysis::Object* object) const {
    const auto found = std::ranges::find(tables, object, &AreaTable::object);
    return found != tables.end() ? &*found : nullptr;
}

std::size_t InsideView::shown_request(const std::vector<const trace::MemoryAccess*>& accesses) const {
    const analysis::Block& block = *first->block;
    const auto weight = [&](const trace::MemoryAccess* access) {
        const std::uint64_t address = block.record->address_of(*access, first->thread % trace::lane_count);
        const trace::Cost cost = trace::cost_of(analysis::space_at(block.place_at(address)), block.request_of(*access));
        const bool is_blamed = is_at_finding() && std::ranges::any_of(finding->story, [&](const analysis::Beat& beat) {
                                   return beat.moment && beat.moment->address == address;
                               });
        return std::tuple(is_blamed, cost.conflicts(), cost.sectors);
    };
    return (std::ranges::max_element(accesses, {}, weight) - accesses.begin() + request) % accesses.size();
}

analysis::Place InsideView::focus() const {
    if (selected) return selected->element.place;
    if (!first) return {};
    for (const analysis::Beat& beat : is_at_finding() ? std::span(finding->story) : std::span<const analysis::Beat>()) {
        if (beat.moment && beat.moment->address != 0) return first->block->place_at(beat.moment->address);
    }
    const std::vector<const trace::MemoryAccess*> accesses = first->accesses();
    if (accesses.empty()) return {};
    return first->block->place_at(
        first->block->record->address_of(*accesses[shown_request(accesses)], first->thread % trace::lane_count));
}

void InsideView::select(const Element& element) {
    using Kind = trace::ThreadMoment::Kind;
    const analysis::Block& block = *first->block;
    const std::uint64_t address = element.place.object->birth->address + element.place.offset;
    selected = Selection{element};
    first_table.reset();
    for (const analysis::Use& use : block.uses_of(element.place, element.size)) {
        selected->uses.push_back({{use.kind == trace::AccessKind::read ? Kind::read : Kind::write,
                                   {block.record->block, trace::index_of(use.thread, block.size)},
                                   block.step(use.step).at,
                                   address},
                                  use.step});
    }
    if (element.place.object->storage() == trace::Storage::shared || trace::count_of(launch->grid) == 1) return;
    selected->others = run->trace.journal ? Selection::Others::asked : Selection::Others::unknown;
    if (!run->trace.journal) return;
    const auto is_awaited = [this, place = element.place, held = first->block] {
        return selected && selected->element.place == place && selected->others == Selection::Others::asked;
    };
    errands.push_back({{.launch = launch.number,
                        .block = block.record->block,
                        .watched_address = address,
                        .watched_size = element.size},
                       launch->block,
                       [this, is_awaited](const SharedBlock& seen) {
                           if (!is_awaited()) return;
                           for (const trace::Sighting& sighting : seen->record->sightings)
                               selected->uses.push_back({sighting.moment, std::nullopt});
                           selected->others = seen->record->end == trace::BlockEnd::finished ? Selection::Others::all
                                                                                             : Selection::Others::some;
                       },
                       [this, is_awaited](const std::string& /*reason*/) {
                           if (is_awaited()) selected->others = Selection::Others::unknown;
                       }});
}

void InsideView::select_next_table(bool forwards) {
    if (tables.empty()) return;
    const analysis::Place from = focus();
    const AreaTable* table = table_of(from.object);
    if (selected || table == nullptr) {
        const std::size_t index = table != nullptr ? table - tables.data() + (forwards ? 1 : tables.size() - 1) : 0;
        table = &tables[index % tables.size()];
    }
    std::optional<CellIndex> cell = table->object == from.object ? table->cell_of(from.offset) : std::nullopt;
    for (const trace::MemoryAccess* access : first->accesses()) {
        const analysis::Place place =
            first->block->place_at(first->block->record->address_of(*access, first->thread % trace::lane_count));
        if (!cell && place.object == table->object) cell = table->cell_of(place.offset);
    }
    // Something smaller than its one element has no cell, and is selected by its first byte.
    select(table->at(cell.value_or(CellIndex{})).value_or(Element{{table->object, 0}, 0, nullptr, 1}));
}

void InsideView::move_selection(int columns, int rows) {
    if (!selected) return select_next_table(true);
    const AreaTable& table = *table_of(selected->element.place.object);
    const CellIndex cell = table.cell_of(selected->element.place.offset).value_or(CellIndex{});
    const std::uint64_t index = (cell.row + rows) * table.columns + cell.column + columns;
    if (index >= table.rows * table.columns) return;
    if (const std::optional<Element> element = table.at({index / table.columns, index % table.columns}))
        select(*element);
}

void InsideView::set_width(std::uint64_t width) {
    if (!selected) return;
    widths_[selected->element.place.object->birth->address] = std::max<std::uint64_t>(width, 1);
    lay_tables();
}

void InsideView::go_to_use(std::size_t index) {
    const ElementUse use = selected->uses[index];
    if (!use.step) return go_to_moment(use.moment);
    Follower follower(first->block, trace::number_of(use.moment.by.thread, launch->block));
    follower.step = *use.step;
    follow(std::move(follower));
    selected->current = index;
}

void InsideView::go_to_next_use() {
    if (selected && !selected->uses.empty())
        go_to_use(selected->current ? (*selected->current + 1) % selected->uses.size() : 0);
}

}  // namespace structlab::viewer
