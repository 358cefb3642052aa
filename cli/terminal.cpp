// What the commands share in writing to a terminal.
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "base/environment.h"
#include "base/files.h"
#include "base/words.h"
#include "cli/commands.h"
#include "toolchain/installation.h"

namespace structlab::cli {
namespace {

// Where the stream is no terminal, LINES and COLUMNS may say. 0 where nothing does.
winsize size_of(std::FILE* stream) {
    winsize size{};
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0) return size;
    for (const auto& [name, count] : {std::pair("LINES", &size.ws_row), std::pair("COLUMNS", &size.ws_col)}) {
        if (const char* text = std::getenv(name)) std::from_chars(text, text + std::strlen(text), *count);
    }
    return size;
}

// Changes of colour, and all but the first byte of a character, take no room.
std::size_t bytes_that_fit(std::string_view line, std::size_t width) {
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '\033') {
            at = std::min(line.find('m', at), line.size());
        } else if ((line[at] & 0xC0) != 0x80 && width-- == 0) {
            return at;
        }
    }
    return line.size();
}

}  // namespace

const course::Course& the_course() {
    static const course::Course course = course::load_course(toolchain::course_folder());
    return course;
}

std::size_t width_of(std::FILE* stream, std::size_t widest) {
    const std::size_t columns = size_of(stream).ws_col;
    return columns >= 40 ? std::min(columns - 1, widest) : widest;
}

std::size_t terminal_rows() {
    const std::size_t rows = size_of(stdout).ws_row;
    return rows >= 20 ? rows : SIZE_MAX;
}

std::string fitted(const std::string& text) {
    constexpr std::string_view edge = "│";
    const std::size_t width = width_of(stdout, SIZE_MAX);
    std::istringstream lines(text);
    std::string all;
    for (std::string line; std::getline(lines, line); all += line + '\n') {
        const std::size_t start = std::min({line.find_first_not_of(' '), line.size(), width / 3});
        const std::string lead = line.substr(start).starts_with(edge) ? line.substr(0, start + edge.size()) + "      "
                                                                      : std::string(start + 4, ' ');
        for (std::size_t end = 0; (end = bytes_that_fit(line, width)) < line.size();) {
            const std::size_t space = line.rfind(' ', end);
            if (space == std::string::npos || space <= lead.size()) break;
            all += line.substr(0, line.find_last_not_of(' ', space) + 1) + '\n';
            line.replace(0, line.find_first_not_of(' ', space), lead);
        }
    }
    return all;
}

bool has_display() { return base::display() != base::Display::none; }

std::string id_for(const std::string& name) {
    for (const course::Stop& stop : the_course().stops()) {
        if (stop.id == name) return name;
        if (stop.lesson != nullptr && name == std::to_string(stop.lesson->number)) return stop.id;
        if (std::filesystem::path(name).filename() == stop.id + ".cu") return stop.id;
    }
    return name;
}

analysis::ReportStyle style_for(std::FILE* stream) {
    return {.colour = isatty(fileno(stream)) != 0 && std::getenv("NO_COLOR") == nullptr,
            .width = width_of(stream, 100),
            .lesson_command = has_display() ? "view" : "learn",
            .has_lesson = [](const std::string& id) { return the_course().find_lesson(id) != nullptr; }};
}

std::string paragraphs(const std::string& text, const std::string& indent) {
    return analysis::wrapped(text, width_of(stdout), indent, indent);
}

void print_paragraphs(const std::string& text, const std::string& indent) {
    fmt::print("{}", paragraphs(text, indent));
}

std::string painted(const std::string& text, const char* colour) {
    const std::string safe = base::printable(text);
    return style_for(stdout).colour && *colour != '\0' ? fmt::format("\033[{}m{}\033[0m", colour, safe) : safe;
}

void print_difference(const std::vector<course::DifferenceLine>& lines) {
    using Kind = course::DifferenceLine::Kind;
    constexpr base::Words<Kind, 2> signs{{{Kind::removed, "-"}, {Kind::added, "+"}}};
    constexpr base::Words<Kind, 2> colours{{{Kind::removed, "31"}, {Kind::added, "32"}}};
    for (const course::DifferenceLine& line : lines) {
        std::string text = base::with_plain_lines(line.text);
        if (text.ends_with('\n')) text.pop_back();
        const std::string row = fmt::format("  {:1} {:>3} | {}", base::word_for(signs, line.kind), line.number, text);
        fmt::print("{}\n", line.kind == Kind::gap ? "      …" : painted(row, base::word_for(colours, line.kind)));
    }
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

}  // namespace structlab::cli
