// What the commands share in writing to a terminal.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "cli/commands.h"
#include "toolchain/installation.h"

namespace structlab::cli {

const course::Course& the_course() {
    static const course::Course course = course::load_course(toolchain::course_folder());
    return course;
}

analysis::ReportStyle style_for(std::FILE* stream) {
    return {.colour = isatty(fileno(stream)) != 0 && std::getenv("NO_COLOR") == nullptr,
            .has_lesson = [](const std::string& id) { return the_course().find_lesson(id) != nullptr; }};
}

void print_paragraphs(const std::string& text, const std::string& indent) {
    constexpr std::size_t width = 88;
    for (std::string_view rest = text; !rest.empty();) {
        std::size_t cut = std::min(rest.find('\n'), rest.size());
        if (cut + indent.size() > width) cut = std::min(rest.rfind(' ', width - indent.size()), cut);
        fmt::print("{}{}\n", indent, rest.substr(0, cut));
        rest.remove_prefix(std::min(cut + 1, rest.size()));
    }
}

std::string shell_word(const std::string& text) {
    if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./") ==
        std::string::npos)
        return text;
    std::string quoted = "'";
    for (const char character : text) quoted += character == '\'' ? std::string("'\\''") : std::string(1, character);
    return quoted + "'";
}

}  // namespace structlab::cli
