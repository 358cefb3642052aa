// The call stack, and the locals of one or two threads as cards.
#include <fmt/format.h>

#include "analysis/inside/thread_values.h"
#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"

namespace structlab::viewer {
namespace {

constexpr float local_row = 19;
constexpr float local_size = 15;
constexpr std::size_t most_local_members = 12;
constexpr std::size_t most_shown_frames = 3;

// A heading if it has no `local`.
struct LocalRow {
    std::string name;
    std::string type;
    std::optional<std::uint32_t> local{};
    analysis::Leaf leaf{};
};

class LocalsPainter {
public:
    LocalsPainter(const InsideView& view, Sheet& sheet)
        : view_(view),
          sheet_(sheet),
          block_(*view.first->block),
          values_(block_, view.first->thread, view.first->step),
          frame_(values_.stack[std::min(view.frame, values_.stack.size() - 1)]) {
        if (view.second && !view.second->visits.empty())
            others_.emplace(*view.second->block, view.second->thread, view.second->step);
    }

    void draw(Rect rect) {
        draw_stack(rect);
        const std::vector<LocalRow> rows = rows_of_frame();
        const auto room = static_cast<std::size_t>(std::max((rect.height() - 12) / local_row, 2.0F));
        const bool is_cut = rows.size() > room;
        const std::size_t shown = is_cut ? room - 1 : rows.size();
        const auto is_new = [&](const LocalRow& row) { return is_cut && row.local && has_changed(row); };
        const auto last_new = std::find_if(rows.rbegin(), rows.rend(), is_new).base() - rows.begin();
        const std::size_t start = std::clamp<std::ptrdiff_t>(
            view_.scrolled_locals.value_or(last_new - static_cast<std::ptrdiff_t>(shown)), 0, rows.size() - shown);
        sheet_.targets.push_back({.rect = rect,
                                  .scroll =
                                      [start, most = static_cast<int>(rows.size() - shown)](InsideView& view, int by) {
                                          view.scrolled_locals = std::clamp(static_cast<int>(start) + 2 * by, 0, most);
                                      },
                                  .has_page_keys = true});
        float y = rect.top;
        std::size_t card = 0;
        for (const LocalRow& row : std::span(rows).subspan(start, shown)) {
            if (!row.local || y == rect.top) {
                y += y != rect.top ? 4 : 0;
                card = sheet_.boxes.size();
                sheet_.boxes.push_back({{rect.left, y, rect.right, y}, Ink::card, Ink::none, 5});
            }
            draw_row(row, {rect.left + 8, y, rect.right - 8, y + local_row}, &row == rows.data());
            sheet_.boxes[card].rect.bottom = y += local_row;
        }
        if (is_cut)
            sheet_.write({rect.centre().x, y + 9},
                         fmt::format("{} more: scroll, or Page Up and Page Down", rows.size() - shown), Ink::faint, 12,
                         Face::sans, rect.width(), Align::centre);
    }

private:
    void draw_stack(Rect& rect) const {
        const std::size_t count = values_.stack.size();
        if (count == 1) return;
        const auto chosen = static_cast<std::size_t>(&frame_ - values_.stack.data());
        const std::size_t shown = std::min(count, most_shown_frames);
        for (std::size_t start = std::min(chosen - std::min<std::size_t>(chosen, 1), count - shown), index = start;
             index < start + shown; ++index, rect.top += local_row) {
            const analysis::StackFrame& frame = values_.stack[index];
            const Rect row{rect.left, rect.top, rect.right, rect.top + local_row - 1};
            sheet_.boxes.push_back({row, index == chosen ? Ink::button_lit : Ink::card, Ink::none, 4});
            const float taken =
                sheet_.write({row.right - 8, row.centre().y},
                             fmt::format("{}line {}", count > shown ? fmt::format("{} of {}, ", index + 1, count) : "",
                                         frame.at.line),
                             Ink::muted, 13, Face::sans, row.width() / 2, Align::right);
            sheet_.write({row.left + 8, row.centre().y}, (index == 0 ? "in " : "from ") + frame.function, Ink::text, 14,
                         Face::mono, row.width() - taken - 26);
            sheet_.targets.push_back({row, [index](InsideView& view, Click) { view.frame = index; },
                                      [](Point) { return std::string("This call's variables (U)"); }});
        }
        rect.top += 4;
    }

    // Plain locals come first, since they change; then the arguments, and a card for each struct or array.
    [[nodiscard]] std::vector<LocalRow> rows_of_frame() const {
        std::vector<LocalRow> locals{{"locals", ""}};
        std::vector<LocalRow> arguments{{"arguments", ""}};
        std::vector<LocalRow> cards;
        for (const std::uint32_t id : frame_.locals) {
            const trace::Local& local = block_.record->locals[id];
            const trace::Type& type = block_.model.type(local.type);
            std::vector<analysis::Leaf> leaves = analysis::leaves_of(block_.model, local.type, most_local_members + 1);
            std::erase_if(leaves, [&](const analysis::Leaf& leaf) { return leaf.offset >= type.size; });
            const bool is_plain = (!type.has_fields() && type.kind != trace::TypeKind::array) || leaves.empty() ||
                                  leaves.size() > most_local_members || analysis::is_opaque(type) ||
                                  analysis::is_cooperative_group(block_.model, type);
            if (is_plain) {
                (local.is_parameter ? arguments : locals).push_back({local.name, type.name, id, {0, local.type}});
                continue;
            }
            cards.push_back({local.name, type.name + (local.is_parameter ? " · argument" : "")});
            for (const analysis::Leaf& leaf : leaves)
                cards.push_back({analysis::path_in(block_.model, "", local.type, leaf.offset).text,
                                 block_.model.type(leaf.type).name, id, leaf});
        }
        if (arguments.size() > 1) locals.insert(locals.end(), arguments.begin(), arguments.end());
        locals.insert(locals.end(), cards.begin(), cards.end());
        return locals;
    }

    // The other thread's record may number its locals otherwise.
    [[nodiscard]] std::string others_value(const LocalRow& row) const {
        const trace::Local& local = block_.record->locals[*row.local];
        const trace::BlockRecord& record = *view_.second->block->record;
        for (const analysis::StackFrame& frame : others_->stack) {
            for (const std::uint32_t id : frame.locals) {
                if (record.locals[id].name != local.name || record.locals[id].declared != local.declared) continue;
                if (row.leaf.type == local.type)
                    return others_->text_of(record.locals[id].type, others_->reader_of(frame.activation, id));
                const analysis::Path path =
                    analysis::path_in(view_.second->block->model, "", record.locals[id].type, row.leaf.offset);
                return others_->text_of(path.type, others_->reader_of(frame.activation, id), row.leaf.offset,
                                        row.leaf.field);
            }
        }
        return "–";
    }

    [[nodiscard]] bool has_changed(const LocalRow& row) const {
        const std::size_t index = view_.first->visit_index();
        const auto read = [&](BlockStep at) {
            return block_.read_local(frame_.activation, *row.local, row.leaf.offset,
                                     block_.model.type(row.leaf.type).size, view_.first->thread, at);
        };
        if (index == 0) return !block_.record->locals[*row.local].is_parameter;
        const analysis::Value before = read(view_.first->visits[index - 1].last);
        const analysis::Value now = read(view_.first->step);
        return before.bits != now.bits || before.state != now.state;
    }

    [[nodiscard]] std::string heading_of(const Follower& follower) const {
        const std::string index = short_index(follower.who().thread, block_.size);
        if (follower.who().block != view_.first->who().block)
            return "block " + short_index(follower.who().block, view_.launch->grid);
        return others_ && index.starts_with('(') ? index : "thread " + index;
    }

    void draw_row(const LocalRow& row, const Rect& rect, bool is_first) const {
        const float y = rect.centre().y;
        const float column = others_ ? rect.width() * 0.32F : rect.width() * 0.56F;
        const float right = rect.right - 8;
        const float names = rect.width() - 8 - column * (others_ ? 2.0F : 1.0F);
        if (!row.local) {
            const float taken =
                sheet_.write({rect.left, y}, row.name, row.type.empty() ? Ink::muted : Ink::text,
                             row.type.empty() ? 13 : local_size, row.type.empty() ? Face::sans : Face::mono, names);
            sheet_.write({rect.left + taken + 10, y}, row.type, Ink::faint, 13, Face::mono, rect.width() - taken - 10);
            if (is_first)
                sheet_.write({right, y}, heading_of(*view_.first), ink_of_thread(view_, false), 14, Face::mono, column,
                             Align::right);
            if (is_first && others_)
                sheet_.write({right - column, y}, heading_of(*view_.second), ink_of_thread(view_, true), 14, Face::mono,
                             column, Align::right);
            return;
        }
        if (has_changed(row)) sheet_.boxes.push_back({rect.inset(-6, 0.5F), Ink::changed_wash});
        sheet_.boxes.push_back({{rect.left - 8, rect.top, rect.right + 8, rect.top + 1}, Ink::panel});
        const analysis::ValueReader read = values_.reader_of(frame_.activation, *row.local);
        const std::string value = values_.text_of(row.leaf.type, read, row.leaf.offset, row.leaf.field);
        const trace::Type& type = block_.model.type(row.leaf.type);
        const analysis::Value bits = type.is_address() ? read(row.leaf.offset, type.size) : analysis::Value{};
        const analysis::Place target = bits.is_known() ? block_.place_at(bits.bits) : analysis::Place{};
        const float value_width = sheet_.write({right, y}, value, target ? Ink::device : Ink::text, local_size,
                                               Face::mono, column - 4, Align::right);
        if (others_)
            sheet_.write({right - column, y}, others_value(row), Ink::text, local_size, Face::mono, column - 4,
                         Align::right);
        const float taken = sheet_.write({rect.left, y}, row.name, Ink::text, local_size, Face::mono, names);
        const float spare = (others_ ? names : rect.width() - value_width - 16) - taken - 8;
        if (spare > 24) sheet_.write({rect.left + taken + 8, y}, row.type, Ink::faint, 12, Face::mono, spare);
        if (target) sheet_.pointers.push_back({{rect.right + 1, y}, target});
        sheet_.targets.push_back({rect,
                                  [target](InsideView& view, Click) {
                                      const AreaTable* table = view.table_of(target.object);
                                      if (const auto cell =
                                              table != nullptr ? table->cell_of(target.offset) : std::nullopt)
                                          view.select(*table->at(*cell));
                                  },
                                  [tip = fmt::format("{} {} = {}", row.type, row.name, value)](Point) { return tip; }});
    }

    const InsideView& view_;
    Sheet& sheet_;
    const analysis::Block& block_;
    analysis::ThreadValues values_;
    const analysis::StackFrame& frame_;
    std::optional<analysis::ThreadValues> others_;
};

}  // namespace

void draw_locals(const InsideView& view, const Rect& rect, Sheet& sheet) {
    if (!view.first->visits.empty() && !view.first->block->stack_at(view.first->step).empty())
        LocalsPainter(view, sheet).draw(rect);
}

}  // namespace structlab::viewer
