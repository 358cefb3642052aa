#include "viewer/layout/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/steps.h"
#include "viewer/layout/draw.h"

namespace structlab::viewer {
namespace {

using trace::StepIndex;
using trace::StepKind;

constexpr std::size_t most_uncollapsed = 40;
constexpr StepIndex shortest_loop = 4;
constexpr double loop_in_statements = 4;
constexpr double widest_loop_in_calls = 5;
constexpr float label_size = 13;
constexpr float closest_dots = 11;
constexpr float closest_ticks = 4;

bool is_cudas(const analysis::StepInfo& step) {
    return step->kind == StepKind::call || step->kind == StepKind::kernel || step->kind == StepKind::transfer;
}

bool is_marked_mistake(const analysis::Finding& finding) { return finding.time != 0 && finding.is_mistake(); }

}  // namespace

Timeline::Timeline(const analysis::Analysis& run) : run_(&run) {
    const auto& steps = run.model.steps;
    if (steps.size() > most_uncollapsed) find_loops();
    for (StepIndex step = 0; step < steps.size(); ++step) {
        if (steps[step]->kind == StepKind::kernel) kernels_.push_back(step);
        if (is_cudas(steps[step])) calls_.push_back(step);
        if (!is_cudas(steps[step]) && loop_at(step) == nullptr) statements_.push_back(step);
    }
    place_steps();
}

void Timeline::find_loops() {
    const analysis::Model& model = run_->model;
    std::set<StepIndex> with_findings;
    for (const analysis::Finding& finding : run_->findings) with_findings.insert(finding.step);
    std::map<std::tuple<StepKind, trace::Line>, std::set<std::vector<trace::Line>>> seen;
    for (StepIndex step = 0; step < model.steps.size(); ++step) {
        const analysis::StepInfo& asking = model.asking_step(step);
        if (seen[{model.steps[step]->kind, asking->at}].insert(asking->callers).second || with_findings.contains(step))
            continue;
        if (loops_.empty() || loops_.back().last + 1 != step) loops_.push_back({step, step});
        loops_.back().last = step;
        loops_.back().calls += is_cudas(model.steps[step]) ? 1 : 0;
    }
    std::erase_if(loops_, [](const Loop& loop) { return loop.last - loop.first + 1 < shortest_loop; });
}

// A call outside a loop has a width of 1.
void Timeline::place_steps() {
    const auto& steps = run_->model.steps;
    const auto width_of_calls = [](const Loop& loop) {
        return std::min(static_cast<double>(loop.calls), widest_loop_in_calls);
    };
    auto calls = static_cast<double>(calls_.size());
    for (const Loop& loop : loops_) calls += width_of_calls(loop) - static_cast<double>(loop.calls);
    const double statements =
        static_cast<double>(statements_.size()) + loop_in_statements * static_cast<double>(loops_.size());
    const double statement = std::min(std::max(calls * 0.6, most_uncollapsed - calls) / std::max(statements, 1.0), 1.0);
    double place = 0;
    double before = 0;
    std::vector<double> places;
    for (StepIndex step = 0; step < steps.size(); ++step) {
        double width = is_cudas(steps[step]) ? 1 : statement;
        if (const Loop* loop = loop_at(step)) {
            width = statement * loop_in_statements / (loop->last - loop->first + 1);
            if (is_cudas(steps[step])) width += width_of_calls(*loop) / static_cast<double>(loop->calls);
        }
        places.push_back(place += step > 0 ? (before + width) / 2 : 0);
        before = width;
    }
    for (const double each : places) places_.push_back(place > 0 ? static_cast<float>(each / place) : 0);
}

StepIndex Timeline::step_nearest(float place) const {
    auto after = std::min(std::ranges::lower_bound(places_, place), places_.end() - 1);
    if (after != places_.begin() && place - *(after - 1) < *after - place) --after;
    return static_cast<StepIndex>(after - places_.begin());
}

const Timeline::Loop* Timeline::loop_at(StepIndex step) const {
    const auto found = std::ranges::lower_bound(loops_, step, {}, &Loop::last);
    return found != loops_.end() && found->first <= step ? &*found : nullptr;
}

StepIndex Timeline::next_call(StepIndex step, bool forwards) const {
    const auto [before, after] = std::ranges::equal_range(calls_, step);
    if (forwards) return after != calls_.end() ? *after : step;
    return before != calls_.begin() ? *(before - 1) : step;
}

StepIndex Timeline::past_loop(StepIndex step, bool forwards) const {
    const auto last = static_cast<StepIndex>(places_.size() - 1);
    step = forwards ? std::min(step + 1, last) : step - std::min(step, 1U);
    const Loop* loop = loop_at(step);
    if (loop == nullptr) return step;
    return forwards ? std::min(loop->last + 1, last) : loop->first - 1;
}

class TimelinePainter {
public:
    TimelinePainter(const Timeline& timeline, const Rect& rect)
        : timeline_(timeline), run_(*timeline.run_), rect_(rect), y_(rect.top + Timeline::line_y) {}

    // Labels go to the steps that matter most first, where there is room.
    Scene paint(std::optional<StepIndex> current) {
        scene_.boxes.push_back({{rect_.left, y_ - 1.5F, rect_.right, y_ + 1.5F}, Ink::rule});
        std::vector<const Timeline::Loop*> loops;
        for (const Timeline::Loop& loop : timeline_.loops_) {
            if (!loops.empty() && x_of(loop.last) - x_of(loops.back()->last) < closest_ticks) continue;
            loops.push_back(&loop);
            scene_.boxes.push_back(
                {{x_of(loop.first) - 1, y_ - 6, x_of(loop.last) + 1, y_ + 6}, Ink::card, Ink::faint, 6});
        }
        const std::vector<StepIndex> statements = mark(timeline_.statements_);
        const std::vector<StepIndex> calls = mark(timeline_.calls_);
        const std::vector<StepIndex> kernels = mark(timeline_.kernels_);
        if (current) label(*current, true);
        for (const analysis::Finding& finding : run_.findings) {
            if (finding.step >= run_.model.steps.size() || !is_marked_mistake(finding)) continue;
            mark_mistake(finding);
            label(finding.step, false);
        }
        for (const std::vector<StepIndex>* steps : {&kernels, &calls}) {
            for (const StepIndex step : *steps) {
                if (timeline_.loop_at(step) == nullptr) label(step, false);
            }
        }
        for (const Timeline::Loop* loop : loops) {
            const float middle = (x_of(loop->first) + x_of(loop->last)) / 2;
            if (loop->calls > 0) put(middle, fmt::format("{} more in a loop", loop->calls), Ink::muted, Face::sans);
            put(middle, "loop", Ink::faint, Face::sans);
        }
        for (const StepIndex step : statements) {
            if (room_at(step) >= closest_dots) label(step, false);
        }
        if (current) mark_current(*current);
        return std::move(scene_);
    }

private:
    [[nodiscard]] float x_of(StepIndex step) const { return rect_.left + rect_.width() * timeline_.place_of(step); }
    [[nodiscard]] Rect square_at(StepIndex step, float half) const {
        return {x_of(step) - half, y_ - half, x_of(step) + half, y_ + half};
    }
    [[nodiscard]] float room_at(StepIndex step) const {
        const float before = step > 0 ? x_of(step) - x_of(step - 1) : rect_.width();
        const float after = step + 1 < timeline_.places_.size() ? x_of(step + 1) - x_of(step) : rect_.width();
        return std::min(before, after);
    }

    // A disc for the host's own work, and a square for the runtime's and the device's. A kernel's is taller.
    [[nodiscard]] Box mark_of(StepIndex step, float room) const {
        const analysis::StepInfo& info = run_.model.steps[step];
        const float half = std::clamp(room / 2 - 1, 1.0F, 5.0F);
        if (!is_cudas(info))
            return {square_at(step, half), info->kind == StepKind::statement ? Ink::host : Ink::faint, Ink::none, half};
        const float across = timeline_.loop_at(step) != nullptr ? half : std::clamp(room - 1, 1.0F, 5.0F);
        const float rise = info->kind == StepKind::kernel ? 8 : 5;
        return {{x_of(step) - across, y_ - rise, x_of(step) + across, y_ + rise},
                Ink::device,
                Ink::none,
                across > 2 ? 2.0F : 0};
    }

    // Gives those that there was room for.
    std::vector<StepIndex> mark(const std::vector<StepIndex>& steps) {
        std::vector<StepIndex> marked;
        for (auto step = steps.begin(); step != steps.end();) {
            marked.push_back(*step);
            scene_.boxes.push_back(mark_of(*step, room_at(*step)));
            step = std::ranges::lower_bound(step + 1, steps.end(), x_of(*step) + closest_ticks, {},
                                            [&](StepIndex each) { return x_of(each); });
        }
        return marked;
    }

    void mark_mistake(const analysis::Finding& finding) {
        scene_.boxes.push_back({square_at(finding.step, 8), ink_of(finding), Ink::none, 8});
        scene_.texts.push_back({{x_of(finding.step), y_}, "!", Ink::panel, 14, Face::bold, Align::centre});
    }

    void mark_current(StepIndex step) {
        scene_.boxes.push_back({square_at(step, 11), Ink::panel, Ink::text, 11});
        const auto finding = std::ranges::find_if(
            run_.findings, [&](const analysis::Finding& each) { return each.step == step && is_marked_mistake(each); });
        finding != run_.findings.end() ? mark_mistake(*finding) : scene_.boxes.push_back(mark_of(step, 12));
    }

    void put(float x, const std::string& text, Ink ink, Face face) {
        const float half = mono_width(text, label_size) * 0.5F + 3;
        const Rect room{x - half, 0, x + half, 1};
        if (std::ranges::any_of(taken_, [&](const Rect& other) { return other.overlaps(room); })) return;
        taken_.push_back(room);
        scene_.texts.push_back({{x, y_ + 21}, text, ink, label_size, face, Align::centre});
    }

    void label(StepIndex step, bool is_current) {
        const Rect middle{x_of(step) - 8, 0, x_of(step) + 8, 1};
        if (std::ranges::any_of(taken_, [&](const Rect& other) { return other.overlaps(middle); })) return;
        std::string text = fit_mono(analysis::step_label(run_.model, step), label_size, 150);
        for (const std::string_view prefix : {"cudaDevice", "cudaStream"}) {
            if (mono_width(text, label_size) > room_at(step) * 1.2F && text.starts_with(prefix) &&
                text.ends_with("Synchronize") && !is_current)
                text.erase(0, prefix.size());
        }
        put(x_of(step), text, is_current ? Ink::text : Ink::muted, is_current ? Face::bold : Face::sans);
    }

    const Timeline& timeline_;
    const analysis::Analysis& run_;
    Rect rect_;
    float y_;
    Scene scene_;
    std::vector<Rect> taken_;
};

Scene Timeline::draw(const Rect& rect, std::optional<StepIndex> current) const {
    return TimelinePainter(*this, rect).paint(current);
}

std::string Timeline::in_words(StepIndex current) const {
    const analysis::Model& model = run_->model;
    std::string text;
    for (StepIndex step = 0; step < model.steps.size(); ++step) {
        const analysis::StepInfo& info = model.steps[step];
        const Loop* loop = loop_at(step);
        const auto finding = std::ranges::find_if(run_->findings, [&](const analysis::Finding& each) {
            return each.step == step && is_marked_mistake(each);
        });
        if (loop == nullptr && !is_cudas(info) && step != current && finding == run_->findings.end()) continue;
        const StepIndex last = loop != nullptr ? loop->last : step;
        std::string what = analysis::step_label(model, step);
        if (info->kind == StepKind::kernel) what += " " + info->function;
        if (info.launch != nullptr) what += " of " + info.launch->kernel;
        if (finding != run_->findings.end()) what += "   ! " + finding->code;
        if (loop != nullptr)
            what =
                "a loop goes on" + (loop->calls > 0 ? fmt::format(" (CUDA calls and kernels: {})", loop->calls) : "");
        text += fmt::format("{} {:>13}  {}{}\n", current >= step && current <= last ? '>' : ' ',
                            loop != nullptr ? fmt::format("{}-{}", step, last) : std::to_string(step),
                            info->at ? run_->source.label(info->at) + ": " : "", what);
        step = last;
    }
    return text;
}

}  // namespace structlab::viewer
