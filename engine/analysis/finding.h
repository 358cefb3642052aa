// What analysis concludes. A finding is one mistake: where it was made, where it showed, and the way between.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "analysis/model.h"
#include "analysis/patch.h"
#include "analysis/patterns.h"
#include "analysis/source/syntax.h"

namespace structlab::analysis {

struct Beat {
    Line at;
    std::string text;  // a whole sentence
    StepIndex step = 0;
    std::optional<trace::ThreadMoment> moment{};  // if it tells what one thread did, in that step's launch
};

// What a picture should point at.
struct Focus {
    Place pointer;  // the pointer that was used wrongly
    Place target;   // the byte that it reached, or that was at fault; it may lie outside its object
    std::string label;
};

// Of a finding's code: memory was lost, or only never freed.
inline bool means_unreleased_memory(const std::string& code) { return code == "leak" || code == "never-freed"; }

struct Finding {
    Pattern pattern = Pattern::crash;
    std::string code;  // the pattern's
    Severity severity = Severity::error;
    std::string message;
    std::string path;
    Line cause;
    Line symptom;
    std::vector<Beat> story;
    std::string fix;
    std::string lesson;              // the one that claims the pattern, once a course has been asked
    std::string on_hardware;         // set when a real GPU would probably hide the mistake
    std::vector<Beat> consequences;  // other findings that follow from this one

    StepIndex step = 0;  // where it shows
    Time time = 0;
    Focus focus;
    std::set<const Object*> subjects;  // the memory that it and its consequences are about
    std::vector<Patch> repairs;

    [[nodiscard]] bool is_mistake() const { return severity != Severity::note; }
    [[nodiscard]] bool is_unreleased_memory() const { return means_unreleased_memory(code); }
};

enum class Status : std::uint8_t { clean, findings, compile_error, unsupported, limit };

// A run and all that was made of it. The terminal, the viewer and the grader all start from this.
struct Analysis {
    explicit Analysis(trace::Trace recorded);

    trace::Trace trace;
    Syntax source;
    Model model;
    std::vector<Finding> findings;  // root cause first
    Status status = Status::clean;

    // Whether part of the run went unchecked for races, so that it must not be called free of them.
    [[nodiscard]] bool may_hide_races() const {
        return model.races_unchecked.event != nullptr || model.detail_ends != never;
    }
};

const char* name_of(Severity severity);
const char* name_of(Status status);

}  // namespace structlab::analysis
