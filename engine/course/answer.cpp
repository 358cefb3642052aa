#include "course/answer.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/source/tokens.h"
#include "base/files.h"

namespace structlab::course {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files_of_an_answer = 100;

std::vector<std::string_view> code_of(std::string_view text) {
    std::vector<std::string_view> code;
    for (const analysis::Token& token : analysis::tokenise(text)) {
        if (token.kind != analysis::TokenKind::comment) code.push_back(token.text);
    }
    return code;
}

std::vector<fs::path> quoted_includes(std::string_view text) {
    std::vector<fs::path> names;
    if (text.find("include") == std::string_view::npos) return names;
    const std::vector<std::string_view> code = code_of(text);
    for (std::size_t at = 2; at < code.size(); ++at) {
        if (code[at - 2] == "#" && code[at - 1] == "include" && code[at].size() > 2 && code[at].starts_with('"'))
            names.emplace_back(code[at].substr(1, code[at].size() - 2));
    }
    return names;
}

}  // namespace

AnswerFiles files_of_answer(const Exercise& exercise, const std::string& text, const FileFinder& find) {
    AnswerFiles files{{exercise.files.front(), text}};
    std::vector<fs::path> unread{exercise.files.front()};
    const auto add = [&](const fs::path& named) {
        const fs::path path = named.lexically_normal();
        if (files.contains(path) || path.is_absolute() || *path.begin() == ".." || path == "driver.cu" ||
            std::ranges::count(exercise.given, path) > 0 || files.size() == most_files_of_an_answer)
            return false;
        const std::optional<std::string> found = find(path);
        if (found) files[path] = *found;
        if (found) unread.push_back(path);
        return found.has_value();
    };
    std::ranges::for_each(exercise.files, add);
    while (!unread.empty()) {
        const fs::path file = unread.back();
        unread.pop_back();
        for (const fs::path& name : quoted_includes(files[file])) {
            for (fs::path header : {file.parent_path() / name, name}) {
                if (!add(header)) continue;
                for (const char* ending : {".cu", ".cpp", ".cc", ".c"}) add(header.replace_extension(ending));
            }
        }
    }
    return files;
}

AnswerFiles files_of_answer(const Exercise& exercise, const fs::path& file) {
    return files_of_answer(exercise, base::read_source(file), [&](const fs::path& path) -> std::optional<std::string> {
        const fs::path beside = file.parent_path() / path;
        std::error_code ignored;
        if (!fs::is_regular_file(beside, ignored) || fs::equivalent(beside, file, ignored)) return std::nullopt;
        return base::read_source(beside);
    });
}

bool is_unchanged(const Exercise& exercise, const AnswerFiles& files) {
    return std::ranges::all_of(exercise.files, [&](const fs::path& path) {
        const auto is_as_in = [&](const fs::path& given) {
            return code_of(files.at(path)) == code_of(base::read_source(given));
        };
        return !files.contains(path) || is_as_in(exercise.folder / path) ||
               (path == exercise.files.front() && std::ranges::any_of(exercise.earlier_starters, is_as_in));
    });
}

}  // namespace structlab::course
