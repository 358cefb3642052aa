#include "viewer/layout/text.h"

#include <fmt/format.h>

#include "analysis/report.h"

namespace structlab::viewer {

std::vector<std::string> narration_of(const RunView& view) {
    std::vector<std::string> paragraphs{view.is_at_finding() ? view.finding()->message : view.headline};
    const auto add = [&](const std::string& text) {
        if (!text.empty()) paragraphs.push_back(text);
    };
    if (view.is_at_finding()) {
        const analysis::Finding& finding = *view.finding();
        for (std::size_t index = 0; index < finding.story.size(); ++index)
            add(fmt::format("{}. {}", index + 1, finding.story[index].text));
        add(view.walk_in_words());
        add(finding.fix.empty() ? "" : "Fix: " + finding.fix);
        add(finding.on_hardware);
    }
    if (view.step_count() > 0) add(view.captions[view.step]);
    return paragraphs;
}

std::string memory_in_words(const RunView& view) {
    if (view.step_count() == 0) return view.run->trace.compiler_output;
    if (view.array) return view.array->in_words();
    const Moment moment = view.moment();
    const analysis::Focus focus = moment.finding != nullptr ? moment.finding->focus : analysis::Focus{};
    std::string text;
    for (const Group& group : view.picture.groups) {
        for (const std::size_t index : group.cards) {
            const Card& card = view.picture.cards[index];
            if (card.fold) text += fmt::format("            + {}\n", card.fold->text);
            const analysis::Object* object = shown_on(card, view.run->model, moment);
            if (object == nullptr) continue;
            const analysis::Place sought = view.wishes.sought;
            const bool is_sought =
                object == sought.object && object != focus.pointer.object && object != focus.target.object;
            text += analysis::text_card(view.run->model, *object, is_sought ? analysis::Focus{.target = sought} : focus,
                                        view.time());
        }
    }
    return text;
}

}  // namespace structlab::viewer
