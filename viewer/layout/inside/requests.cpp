// One request of the warp's: its lanes over the sectors or the banks that they reach.
#include <fmt/format.h>

#include <set>

#include "analysis/inside/traffic.h"
#include "base/text.h"
#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"

namespace structlab::viewer {
namespace {

using trace::lane_count;
using trace::sector_bytes;

constexpr float narrowest_sector = 52;
constexpr float narrowest_sector_of_structs = 104;

class RequestPainter {
public:
    RequestPainter(const InsideView& view, const trace::MemoryAccess& access, const Rect& rect, Sheet& sheet)
        : block_(*view.first->block),
          request_(block_.request_of(access)),
          own_(view.first->thread % lane_count),
          rect_(rect),
          sheet_(sheet),
          row_{rect.left, rect.bottom - 36, rect.right, rect.bottom - 14} {}

    void draw_lanes() const {
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            const float x = x_of_lane(lane);
            const float half = std::min(rect_.width() / lane_count / 2 - 1, 6.0F);
            const Ink ink = lane == own_ ? Ink::text : Ink::device;
            sheet_.boxes.push_back({{x - half, rect_.top, x + half, rect_.top + 11},
                                    request_.has(lane) ? ink : Ink::none,
                                    request_.has(lane) ? Ink::none : Ink::rule,
                                    2});
        }
    }

    void draw_sectors(const InsideView& view) {
        std::set<std::uint64_t> all;
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            if (request_.has(lane)) all.insert(request_.addresses[lane] / sector_bytes);
        }
        const std::vector<std::uint64_t> sectors(all.begin(), all.end());
        const AreaTable* table = view.table_of(block_.place_at(request_.addresses[own_]).object);
        const bool has_members = table != nullptr && !table->members.empty();
        const auto room = static_cast<std::size_t>(
            std::max(rect_.width() / (has_members ? narrowest_sector_of_structs : narrowest_sector), 1.0F));
        const std::size_t shown = std::min(sectors.size(), room);
        const auto own = static_cast<std::size_t>(std::ranges::find(sectors, request_.addresses[own_] / sector_bytes) -
                                                  sectors.begin());
        const std::size_t start = std::min(own / shown * shown, sectors.size() - shown);
        const float width = std::min(rect_.width() / static_cast<float>(shown), 2.5F * narrowest_sector_of_structs);
        for (std::size_t index = 0; index < shown; ++index) {
            const float left = rect_.centre().x + width * (static_cast<float>(index) - static_cast<float>(shown) / 2);
            draw_sector(view, sectors[start + index] * sector_bytes,
                        {left + 2, row_.top, left + width - 2, row_.bottom});
        }
    }

    void draw_banks() const {
        std::array<std::set<std::uint64_t>, trace::bank_count> words;
        const auto bank_of = [](std::uint64_t address) { return address / trace::bank_bytes % trace::bank_count; };
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            for (std::uint64_t byte = 0; request_.has(lane) && byte < request_.size; byte += trace::bank_bytes)
                words[bank_of(request_.addresses[lane] + byte)].insert((request_.addresses[lane] + byte) /
                                                                       trace::bank_bytes);
            if (request_.has(lane)) link(lane, x_of_lane(bank_of(request_.addresses[lane])));
        }
        const bool has_conflict = trace::cost_of(trace::Space::shared, request_).conflicts() > 0;
        const float half = rect_.width() / lane_count / 2 - 0.5F;
        for (unsigned bank = 0; bank < trace::bank_count; ++bank) {
            const Rect box{x_of_lane(bank) - half, row_.top, x_of_lane(bank) + half, row_.bottom};
            const std::size_t depth = words[bank].size();
            sheet_.boxes.push_back({box,
                                    depth == 0                  ? Ink::card
                                    : has_conflict && depth > 1 ? Ink::caution
                                                                : Ink::device,
                                    Ink::none, 2});
            if (depth > 1)
                sheet_.texts.push_back(
                    {box.centre(), std::to_string(depth), Ink::panel, 12, Face::bold, Align::centre});
            if (bank % 8 == 0)
                sheet_.texts.push_back({{box.left, rect_.bottom - 6}, fmt::format("bank {}", bank), Ink::faint, 12});
        }
    }

private:
    [[nodiscard]] float x_of_lane(std::uint64_t lane) const {
        return rect_.left + rect_.width() * (static_cast<float>(lane) + 0.5F) / lane_count;
    }

    void link(unsigned lane, float x) const {
        sheet_.arrows.push_back({{{x_of_lane(lane), rect_.top + 12}, {x, row_.top - 1}},
                                 lane == own_ ? Ink::text : Ink::device,
                                 Stroke::link,
                                 {},
                                 {}});
    }

    void draw_sector(const InsideView& view, std::uint64_t start, const Rect& box) {
        sheet_.boxes.push_back({box, Ink::none, Ink::faint, 3});
        const Rect inner = box.inset(2, 2);
        const auto x_of = [&](std::uint64_t address) {
            return inner.left + inner.width() * static_cast<float>(address - start) / sector_bytes;
        };
        std::string name;
        for (std::uint64_t address = start, end = 0; address < start + sector_bytes; address = end) {
            const analysis::Place place = block_.place_at(address);
            const AreaTable* table = view.table_of(place.object);
            const std::optional<CellIndex> cell = table != nullptr ? table->cell_of(place.offset) : std::nullopt;
            const std::optional<Element> element = cell ? table->at(*cell) : std::nullopt;
            const bool is_data = element && place.offset < element->place.offset + element->size;
            end = std::min(is_data ? address + element->place.offset + element->size - place.offset : address + 1,
                           start + sector_bytes);
            bool is_used = false;
            for (unsigned lane = 0; lane < lane_count; ++lane)
                is_used |= request_.has(lane) && request_.addresses[lane] < end &&
                           address < request_.addresses[lane] + request_.size;
            const Rect part{x_of(address) + (is_data ? 0.5F : 0), inner.top, x_of(end) - (is_data ? 0.5F : 0),
                            inner.bottom};
            if (is_data || is_used)
                sheet_.boxes.push_back({part, !is_used ? Ink::card : cell ? Ink::device : Ink::alarm});
            if (place && is_used && !cell && name.empty()) name = analysis::path_of(block_.model, place).text;
            if (!is_data) continue;
            if (name.empty())
                name = analysis::path_of(block_.model, {place.object, place.offset / table->stride() * table->stride()},
                                         table->members.empty() ? std::min(table->stride(), place.object->size() - 1)
                                                                : table->stride())
                           .text;
            if (table->members.empty()) continue;
            const std::string& member = table->member_at(*cell);
            const std::string label =
                member.substr(member.rfind('.') + 1, static_cast<std::size_t>(part.width() / (11 * mono_advance)));
            sheet_.texts.push_back(
                {part.centre(), label, is_used ? Ink::panel : Ink::muted, 11, Face::mono, Align::centre, member});
        }
        if (mono_width(name, 12) > box.width() && name.rfind('[') != std::string::npos) name.erase(0, name.rfind('['));
        sheet_.write({box.centre().x, rect_.bottom - 6}, name, Ink::faint, 12, Face::mono, box.width(), Align::centre);
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            if (const std::uint64_t address = request_.addresses[lane];
                request_.has(lane) && address - start < sector_bytes)
                link(lane, (x_of(address) + x_of(std::min(address + request_.size, start + sector_bytes))) / 2);
        }
    }

    const analysis::Block& block_;
    trace::WarpRequest request_;
    unsigned own_;
    Rect rect_;
    Sheet& sheet_;
    Rect row_;
};

}  // namespace

void draw_requests(const InsideView& view, const Rect& rect, Sheet& sheet) {
    const std::vector<const trace::MemoryAccess*> accesses = view.first->accesses();
    const Rect inner = rect.inset(Sheet::padding + 2, 4);
    sheet.boxes.push_back({{inner.left, rect.top, inner.right, rect.top + 1}, Ink::rule});
    const float y = inner.top + 10;
    const float title = sheet.write({inner.left, y}, fmt::format("LINE {} IN MEMORY", view.first->line().line),
                                    Ink::muted, 13, Face::bold, inner.width()) +
                        22;
    if (accesses.empty()) {
        sheet.write({inner.left, y + 22}, "The thread reached no memory here but its own variables.", Ink::faint, 14,
                    Face::sans, inner.width());
        return;
    }
    const std::size_t index = view.shown_request(accesses);
    const trace::MemoryAccess& access = *accesses[index];
    const analysis::Block& block = *view.first->block;
    const analysis::Place place = block.place_at(access.base);
    const trace::Space space = analysis::space_at(place);
    const trace::Cost cost = trace::cost_of(space, block.request_of(access));
    const bool is_wasteful =
        space == trace::Space::global ? cost.sectors > 1 && cost.percent_used() < 100 : cost.conflicts() > 0;
    const Ink ink = is_wasteful ? Ink::caution : Ink::device;
    const std::string amount = space == trace::Space::global
                                   ? base::counted(cost.sectors, "sector")
                                   : fmt::format("{} pass{}", cost.passes, cost.passes == 1 ? "" : "es");
    sheet.write({inner.right, y}, "this warp: " + amount, ink, 14, Face::sans, inner.width() - title, Align::right);
    if (accesses.size() > 1) {
        const Rect pill{inner.left + title, y - 9, inner.left + title + 104, y + 9};
        sheet.boxes.push_back({pill, Ink::button, Ink::none, 9});
        sheet.write(pill.centre(), fmt::format("request {} of {}", index + 1, accesses.size()), Ink::text, 13,
                    Face::sans, pill.width(), Align::centre);
        sheet.targets.push_back({pill, [](InsideView& shown, Click) { ++shown.request; },
                                 [](Point) { return std::string("The line's other requests (R)"); }});
    }
    sheet.write({inner.left, y + 19}, request_in_words(block, access), ink, 13, Face::sans, inner.width() + 16);
    RequestPainter painter(view, access, {inner.left, y + 32, inner.right, inner.bottom}, sheet);
    painter.draw_lanes();
    space == trace::Space::shared ? painter.draw_banks() : painter.draw_sectors(view);
}

}  // namespace structlab::viewer
