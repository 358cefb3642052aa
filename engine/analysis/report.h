// Findings for a terminal and for other programs.
#pragma once

#include <functional>
#include <string>

#include "analysis/finding.h"

namespace structlab::analysis {

struct ReportStyle {
    bool colour = false;
    bool pictures = true;
    bool notes = true;
    std::size_t width = 100;
    const char* lesson_command = "view";
    std::function<bool(const std::string&)> has_lesson;  // a lesson is offered only if this knows it
};

// Reads like a compiler's message: `file:line:` first. Control characters in the user's text are shown as `?`.
std::string report_text(const Analysis& analysis, const Finding& finding, const ReportStyle& style);
std::string report_text(const Analysis& analysis, const ReportStyle& style);
// One object (docs/formats.md).
std::string report_json(const Analysis& analysis);

// Broken at spaces into lines of at most `width`, each ended. Control characters are shown as `?`.
std::string wrapped(std::string_view text, std::size_t width, const std::string& first_indent,
                    const std::string& indent);

// One object at a time, row by row, with a mark where the focus is.
std::string text_card(const Model& model, const Object& object, const Focus& focus, Time time);
// The objects that a finding is about, as they were when it showed. Empty if there are none.
std::string text_picture(const Analysis& analysis, const Finding& finding);

}  // namespace structlab::analysis
