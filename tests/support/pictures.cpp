#include "tests/support/pictures.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <span>

#include "viewer/layout/picture.h"

namespace structlab::tests {
namespace {

using namespace viewer;

Rect bounds_of(const Text& text) {
    const float width = mono_width(text.text, text.size);
    const float left = text.at.x - width * static_cast<float>(text.align) / 2;
    return Rect{left, text.at.y - 4, left + width, text.at.y + 4}.inset(0.5F, 0);
}

std::string first_flaw(const Scene& scene, const std::vector<Rect>& cards) {
    for (std::size_t index = 0; index < scene.texts.size(); ++index) {
        const Text& text = scene.texts[index];
        for (const Text& other : std::span(scene.texts).first(index)) {
            if (text.face == Face::mono && other.face == Face::mono && bounds_of(text).overlaps(bounds_of(other)))
                return text.text + " overlaps " + other.text;
        }
    }
    for (const Arrow& arrow : scene.arrows) {
        const Point tip = arrow.points.back();
        const auto ends_on = [&](const Rect& card) {
            return (tip.x == card.left || tip.x == card.right) && tip.y > card.top && tip.y < card.bottom;
        };
        if (std::ranges::none_of(cards, ends_on)) return "an arrow ends on no card";
        for (const Point point : std::span(arrow.points).subspan(1)) {
            if (std::ranges::any_of(cards, [&](const Rect& card) { return card.inset(0.5F, 0).holds(point); }))
                return "an arrow crosses a card";
        }
    }
    return {};
}

}  // namespace

void check_pictures(const analysis::Analysis& run) {
    const Picture picture = lay_out(run);
    for (const float width : {620.0F, 1200.0F}) {
        const Columns columns(width);
        std::vector<Rect> cards;
        for (const Card& card : picture.cards) {
            REQUIRE(
                std::ranges::none_of(cards, [&](const Rect& other) { return other.overlaps(columns.rect_of(card)); }));
            cards.push_back(columns.rect_of(card));
        }
        for (trace::StepIndex step = 0; step < run.model.steps.size(); ++step) {
            const std::string flaw = first_flaw(
                draw(run, picture, columns, {step, run.findings.empty() ? nullptr : run.findings.data()}), cards);
            if (!flaw.empty()) FAIL("at step " << step << ", " << flaw);
        }
    }
    if (run.findings.empty() || !run.findings[0].focus.pointer) return;
    CHECK(picture.card_of(run.findings[0].focus.pointer.object) != nullptr);
}

}  // namespace structlab::tests
