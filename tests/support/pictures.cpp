#include "tests/support/pictures.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>

#include "viewer/layout/details.h"
#include "viewer/layout/svg.h"

namespace structlab::tests {
namespace {

using namespace viewer;

constexpr std::size_t most_steps = 60;

bool crosses(Point from, Point to, const Rect& rect) {
    float enters = 0;
    float leaves = 1;
    const auto clip = [&](float start, float stop, float low, float high) {
        if (start == stop) return start > low && start < high;
        const float one = (low - start) / (stop - start);
        const float other = (high - start) / (stop - start);
        enters = std::max(enters, std::min(one, other));
        leaves = std::min(leaves, std::max(one, other));
        return enters < leaves;
    };
    return clip(from.x, to.x, rect.left, rect.right) && clip(from.y, to.y, rect.top, rect.bottom);
}

bool crosses(const Arrow& arrow, const Rect& rect) {
    if (std::max(arrow.points.front().y, arrow.points.back().y) < rect.top - 20 ||
        std::min(arrow.points.front().y, arrow.points.back().y) > rect.bottom + 20)
        return false;
    return std::ranges::adjacent_find(arrow.points, [&](Point from, Point to) { return crosses(from, to, rect); }) !=
           arrow.points.end();
}

class Inspector {
public:
    Inspector(const RunView& view, const Columns& columns)
        : view_(view), columns_(columns), scene_(draw(*view.run, view.picture, columns, view.moment())) {
        for (const Text& text : scene_.texts) bounds_.push_back(text.bounds().inset(0.5F, 0));
    }

    std::string first_flaw(std::map<const analysis::Object*, Rect>& places) const {
        for (const DrawnCard& card : scene_.cards) {
            if (places.try_emplace(card.object, card.rect).first->second != card.rect)
                return card.object->handle + " has moved";
            for (const DrawnCard* other = scene_.cards.data(); other != &card; ++other) {
                if (other->rect.overlaps(card.rect)) return card.object->handle + " overlaps " + other->object->handle;
            }
        }
        for (std::size_t index = 0; index < bounds_.size(); ++index) {
            if (std::string flaw = flaw_of_text(index); !flaw.empty())
                return "'" + scene_.texts[index].text + "' " + flaw;
        }
        for (const Arrow& arrow : scene_.arrows) {
            if (std::string flaw = flaw_of(arrow); !flaw.empty())
                return "the arrow from " + arrow.from.object->handle + " " + flaw;
        }
        for (const Part& part : scene_.parts) {
            if (lacks_its_arrow(part)) return part.place.object->handle + " has a pointer with no arrow";
        }
        return {};
    }

private:
    [[nodiscard]] std::string flaw_of_text(std::size_t index) const {
        const Text& text = scene_.texts[index];
        const Rect& bounds = bounds_[index];
        const auto is_within = [&](const Rect& column) {
            return bounds.left >= column.left && bounds.right <= column.right;
        };
        if (std::ranges::none_of(columns_.cards, is_within)) return "sticks out of its column";
        if (bounds.bottom > view_.picture.height) return "is below the picture";
        // An ellipsis of the text's own stands for the middle of an address, or for elements or bytes that are left
        // out.
        const std::size_t ellipsis = text.text.find("…");
        const bool is_own =
            text.text.find("0x") < ellipsis || ellipsis == 0 || text.text.find_first_of("[{") < ellipsis;
        if (ellipsis != std::string::npos && !is_own && text.whole.empty())
            return "is shortened, with no way to read it";
        for (std::size_t other = 0; other < index; ++other) {
            if (bounds.overlaps(bounds_[other])) return "overlaps '" + scene_.texts[other].text + "'";
        }
        return {};
    }

    [[nodiscard]] bool ends_on_its_byte(const Arrow& arrow, const Rect& card) const {
        const Point tip = arrow.points.back();
        if (!card.inset(-0.5F, -0.5F).holds(tip)) return false;
        if (arrow.stroke == Stroke::copy) return true;
        if (arrow.to.offset == 0) return tip.y < card.top + sizes::title;
        const Part* innermost = nullptr;
        for (const Part& part : scene_.parts) {
            if (!part.is_whole && part.place.object == arrow.to.object &&
                arrow.to.offset - part.place.offset < part.size)
                innermost = &part;
        }
        // There is no part for a byte past the end, or in an element that is left out.
        if (innermost == nullptr || arrow.to.offset >= arrow.to.object->size()) return true;
        const analysis::Row& row = view_.picture.card_of(arrow.to.object)->row_at(arrow.to.offset)->row;
        return row.kind == analysis::Row::Kind::skipped || innermost->size > row.size ||
               (row.kind == analysis::Row::Kind::cells && innermost->size == row.size && row.cells.size() > 1) ||
               innermost->rect.inset(-0.5F, -0.5F).holds(tip);
    }

    [[nodiscard]] std::string flaw_of(const Arrow& arrow) const {
        const analysis::Value held =
            view_.run->model.read(arrow.from, 8, std::min(view_.time(), arrow.from.object->death.time));
        if (arrow.stroke != Stroke::copy && held.bits != arrow.to.object->birth->address + arrow.to.offset)
            return "does not lead where the pointer does";
        int ends = 0;
        for (const DrawnCard& card : scene_.cards) {
            ends += card.object == arrow.from.object && card.rect.inset(-0.5F, 0).holds(arrow.points.front()) ? 1 : 0;
            ends += card.object == arrow.to.object && ends_on_its_byte(arrow, card.rect) ? 1 : 0;
            const bool is_own = card.object == arrow.from.object || card.object == arrow.to.object;
            if (!is_own && crosses(arrow, card.rect)) return "crosses " + card.object->handle;
        }
        if (ends != 2) return "misses its field or its target, in " + arrow.to.object->handle;
        for (std::size_t index = 0; index < bounds_.size(); ++index) {
            if (crosses(arrow, bounds_[index])) return "crosses '" + scene_.texts[index].text + "'";
        }
        return {};
    }

    [[nodiscard]] bool lacks_its_arrow(const Part& part) const {
        const analysis::Model& model = view_.run->model;
        if (part.is_whole || !model.type(part.type).is_address() || !part.place.object->is_alive(view_.time()))
            return false;
        const analysis::Place target = details_of(model, part, view_.time()).target;
        return std::ranges::count(scene_.cards, target.object, &DrawnCard::object) > 0 &&
               std::ranges::count(scene_.arrows, part.place, &Arrow::from) == 0;
    }

    const RunView& view_;
    const Columns& columns_;
    Scene scene_;
    std::vector<Rect> bounds_;
};

}  // namespace

void check_pictures(const analysis::Analysis& run) {
    RunView view({std::shared_ptr<void>(), &run});
    const std::size_t stride = view.step_count() / most_steps + 1;
    for (const float width : {700.0F, 1150.0F}) {
        view.set_room(width < 1000 ? 400 : 1e6F);
        std::map<const analysis::Object*, Rect> places;
        for (std::size_t step = 0; step < view.step_count(); ++step) {
            if (step % stride != 0 && step != view.key_step) continue;
            view.go_to(step);
            std::map<const analysis::Object*, Rect> of_this_step;
            const Columns columns(view.picture, width);
            const std::string flaw =
                Inspector(view, columns).first_flaw(view.picture.is_packed ? of_this_step : places);
            if (flaw.empty()) continue;
            FAIL_CHECK("at step " << step << " and width " << width << ", " << flaw);
            return;
        }
    }
    if (run.findings.empty()) return;
    const analysis::Finding& finding = run.findings[0];
    if (finding.step >= view.step_count()) return;

    view.show_finding(0);
    if (finding.focus.pointer) CHECK(view.picture.card_of(finding.focus.pointer.object) != nullptr);
    view.picture = lay_out_still(run, finding, 900);
    const Columns columns(view.picture, exported_width);
    std::map<const analysis::Object*, Rect> places;
    if (const std::string flaw = Inspector(view, columns).first_flaw(places); !flaw.empty())
        FAIL_CHECK("in the still, " << flaw);
    CHECK(std::ssize(places) ==
          std::ranges::count_if(view.picture.cards, [](const Card& card) { return !card.fold; }));  // no card is blank
}

}  // namespace structlab::tests
