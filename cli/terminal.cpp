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
    fmt::print("{}", analysis::wrapped(text, width, indent, indent));
}

std::optional<std::string> read_line() {
    std::fflush(stdout);
    std::string line;
    for (char character = 0; character != '\n';) {
        if (read(STDIN_FILENO, &character, 1) != 1) return line.empty() ? std::nullopt : std::optional(line);
        const auto byte = static_cast<unsigned char>(character);
        if (std::isspace(byte) == 0) line += static_cast<char>(std::tolower(byte));
    }
    return line;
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
