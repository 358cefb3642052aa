#include "analysis/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/words.h"

namespace structlab::analysis {
namespace {

constexpr std::size_t widest_excerpt = 160;
// Without these, the program's own output would mislead.
constexpr std::array notes_always_shown{"gpu-differs", "races-unchecked", "event-times"};

class Writer {
public:
    Writer(const Analysis& analysis, const ReportStyle& style) : analysis_(analysis), style_(style) {}

    std::string write(const Finding& finding) {
        constexpr base::Words<Severity, 3> colours{
            {{Severity::error, "1;31"}, {Severity::warning, "1;35"}, {Severity::note, "1;36"}}};
        const std::size_t first_line = std::min(finding.message.find('\n'), finding.message.size());
        text_ = fmt::format(
            "{} {} {} [{}]\n", painted(place(finding.cause) + ":", "1"),
            painted(name_of(finding.severity) + std::string(":"), base::word_for(colours, finding.severity)),
            painted(finding.message.substr(0, first_line), "1"), finding.code);
        if (first_line < finding.message.size()) paragraph("    ", finding.message.substr(first_line + 1));
        if (std::ranges::count(finding.story, finding.cause, &Beat::at) == 0) excerpt(finding.cause, true);
        for (std::size_t index = 0; index < finding.story.size(); ++index) {
            const Beat& beat = finding.story[index];
            paragraph(finding.story.size() > 1 ? fmt::format("  {}. ", index + 1) : "  ", beat.text);
            if (index + 1 == finding.story.size() || finding.story[index + 1].at != beat.at)
                excerpt(beat.at, beat.at == finding.cause);
        }
        const std::string picture = style_.pictures && finding.is_mistake() ? text_picture(analysis_, finding) : "";
        if (!picture.empty()) text_ += "\n" + base::printable(picture) + "\n";
        for (const Beat& beat : finding.consequences)
            paragraph("  then: ", fmt::format("{}: {}.", place(beat.at), beat.text));
        paragraph("  hardware: ", finding.on_hardware);
        paragraph("  fix: ", finding.fix);
        if (style_.has_lesson && style_.has_lesson(finding.lesson))
            paragraph("  lesson: ", fmt::format("structlab {} {}", style_.lesson_command, finding.lesson));
        return std::move(text_);
    }

private:
    [[nodiscard]] std::string painted(const std::string& text, const char* colour) const {
        return style_.colour ? fmt::format("\033[{}m{}\033[0m", colour, base::printable(text)) : base::printable(text);
    }

    [[nodiscard]] std::string place(Line at) const {
        const std::string& name = analysis_.trace.sources[at ? at.file : 0].name;
        return at ? fmt::format("{}:{}", name, at.line) : name;
    }

    void excerpt(Line at, bool is_cause) {
        if (!at) return;
        const std::string line = fmt::format("   {} {:>4} | {}", is_cause ? '>' : ' ', at.line,
                                             analysis_.source.line(at).substr(0, widest_excerpt));
        text_ += painted(line, is_cause ? "33" : "2") + "\n";
    }

    void paragraph(const std::string& lead, std::string_view rest) {
        text_ += wrapped(rest, style_.width, lead, std::string(std::min<std::size_t>(lead.size(), 7), ' '));
    }

    const Analysis& analysis_;
    const ReportStyle& style_;
    std::string text_;
};

}  // namespace

std::string wrapped(std::string_view text, std::size_t width, const std::string& first_indent,
                    const std::string& indent) {
    std::string lines;
    for (const std::string* start = &first_indent; !text.empty(); start = &indent) {
        std::size_t cut = std::min(text.find('\n'), text.size());
        if (cut + start->size() > width) cut = std::min(text.rfind(' ', width - start->size()), cut);
        lines += (cut > 0 ? *start : "") + base::printable(text.substr(0, cut)) + "\n";
        text.remove_prefix(std::min(cut + 1, text.size()));
    }
    return lines;
}

std::string report_text(const Analysis& analysis, const Finding& finding, const ReportStyle& style) {
    return Writer(analysis, style).write(finding);
}

std::string report_text(const Analysis& analysis, const ReportStyle& style) {
    std::string text;
    for (const Finding& finding : analysis.findings) {
        if (style.notes || finding.severity != Severity::note ||
            std::ranges::count(notes_always_shown, finding.code) > 0)
            text += (text.empty() ? "" : "\n") + report_text(analysis, finding, style);
    }
    return text;
}

}  // namespace structlab::analysis
