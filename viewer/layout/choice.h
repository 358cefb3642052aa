// Which objects a picture shows. A small run shows them all. A real program has far too many, so a step of one shows
// what the device can reach, the host's objects that it came from, and what the step and the finding are about.
#pragma once

#include <optional>
#include <set>

#include "analysis/finding.h"

namespace structlab::viewer {

// What the reader has asked to see.
struct Wishes {
    bool unfolds_types = false;  // std::vector and the like
    bool shows_all = false;
    std::set<std::uint32_t> opened_runs;
    const analysis::Object* selected = nullptr;
    analysis::Place sought;  // it gets a row or a cell of its own
};

// One line that stands for objects which are left out.
struct Fold {
    std::string text;
    const analysis::Object* after = nullptr;  // the like object that it follows; null for the rest of the host's
    std::uint32_t run = 0;
    std::vector<const analysis::Object*> objects;
};

struct Choice {
    std::vector<const analysis::Object*> objects;  // in order of birth
    std::vector<Fold> folds;
    std::vector<const analysis::Finding*> findings;  // those that need room for their marks
    std::optional<trace::StepIndex> step;            // if it is for one step alone
};

class Chooser {
public:
    explicit Chooser(const analysis::Analysis& run);

    [[nodiscard]] Choice whole_run() const;
    // All that exists at a step, and what has been freed and is still pointed to.
    [[nodiscard]] Choice present(trace::StepIndex step, const analysis::Finding* finding, const Wishes& wishes) const;
    // The part of that which matters.
    [[nodiscard]] Choice folded(Choice present, const Wishes& wishes) const;
    // False for what no picture shows unless a finding is about it, such as a library's own memory.
    [[nodiscard]] bool is_drawn(const analysis::Object& object) const { return traits_[object.index].is_drawn; }

private:
    struct Traits {
        std::uint32_t run = 0;  // the same for like objects
        bool is_drawn = false;
        bool is_near_device = false;
    };
    using Objects = std::set<const analysis::Object*>;

    void find_runs();
    void find_those_near_device();
    [[nodiscard]] Objects insisted_on(const Choice& choice, const Wishes& wishes) const;
    [[nodiscard]] Objects news_of(const Choice& choice) const;
    void fold_runs(Choice& choice, const Objects& insisted, const Objects& news, const Wishes& wishes) const;

    const analysis::Analysis* run_;
    std::vector<Traits> traits_;
};

}  // namespace structlab::viewer
