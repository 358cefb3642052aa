#include "viewer/layout/arranger.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/layout/stages.h"

namespace structlab::viewer {
namespace {

constexpr std::size_t most_steady_cards = 80;
constexpr std::size_t most_packed_cards = 3000;
constexpr float lowest_card_height = 30;
// Cards are not moved to gain less height than this.
constexpr float worth_moving = 60;

Picture placed(const analysis::Model& model, const Choice& choice, Picture picture, float room) {
    place_cards(model, choice.findings.empty() ? analysis::Focus{} : choice.findings.front()->focus, room, picture);
    plan_arrows(model, choice, picture);
    return picture;
}

Picture packed(const analysis::Model& model, const Chooser& chooser, const Moment& moment, const Wishes& wishes,
               float room) {
    const auto lay_out = [&](const Choice& choice) {
        return placed(model, choice, make_cards(model, choice, wishes, most_packed_cards), room);
    };
    Choice present = chooser.present(moment.step, moment.finding, wishes);
    if (wishes.shows_all) return lay_out(present);
    if (static_cast<float>(present.objects.size()) * lowest_card_height < 2 * room) {
        if (Picture all = lay_out(present); all.height <= room) return all;
    }
    return lay_out(chooser.folded(std::move(present), wishes));
}

}  // namespace

Arranger::Arranger(const analysis::Analysis& run) : run_(&run), chooser_(run) { lay_out_whole_run(); }

void Arranger::lay_out_whole_run() {
    const Choice choice = chooser_.whole_run();
    Picture cards = make_cards(run_->model, choice, {.unfolds_types = unfolds_types_}, most_steady_cards);
    whole_.reset();
    if (cards.left_out == 0) whole_ = placed(run_->model, choice, std::move(cards), 0);
}

float Arranger::lowest_card(const Moment& moment) const {
    float lowest = 0;
    for (const Card& card : whole_->cards) {
        if (shown_on(card, run_->model, moment) != nullptr)
            lowest = std::max(lowest, card.top + card.height + (card.has_label ? sizes::label : 0));
    }
    return lowest;
}

Picture Arranger::picture_at(const Moment& moment, const Wishes& wishes, float room) {
    if (std::exchange(unfolds_types_, wishes.unfolds_types) != unfolds_types_) lay_out_whole_run();
    if (run_->model.steps.empty()) return {};
    const bool may_be_whole = whole_ && !wishes.sought;
    if (may_be_whole && lowest_card(moment) <= room) return *whole_;
    Picture picture = packed(run_->model, chooser_, moment, wishes, room);
    const bool is_no_better =
        may_be_whole && picture.height > room && picture.height + worth_moving > lowest_card(moment);
    return is_no_better ? *whole_ : picture;
}

float Arranger::fitting_scale(float width, float height) const {
    constexpr float narrowest = 0.74F;
    constexpr float smallest = 0.82F;
    constexpr float usual = 0.92F;
    constexpr float largest = 1.2F;
    constexpr float comfortable_width = 750;
    const float by_height = whole_ ? height / (whole_->height + sizes::header) : 0;
    // One that will be packed in any case gains little from being small.
    const float scale = by_height < smallest * 0.75F ? usual : std::max(by_height, smallest);
    return std::floor(std::min(scale, std::clamp(width / comfortable_width, narrowest, largest)) * 50 + 0.01F) / 50;
}

Picture lay_out_still(const analysis::Analysis& run, const analysis::Finding& finding, float room) {
    return packed(run.model, Chooser(run), {.step = finding.step, .finding = &finding}, {}, room);
}

}  // namespace structlab::viewer
