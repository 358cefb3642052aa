#include "viewer/own_editor.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <set>

#include "base/error.h"

namespace structlab::viewer {

std::vector<std::string> editor_arguments(const std::string& command, const std::filesystem::path& file,
                                          std::uint32_t line) {
    using Names = std::set<std::string>;
    const std::string program = std::filesystem::path(command.substr(0, command.find(' '))).stem();
    const std::string path = std::filesystem::absolute(file);
    const std::string number = std::to_string(line);
    if (Names{"code", "code-insiders", "codium", "cursor"}.contains(program)) return {"--goto", path + ":" + number};
    if (Names{"subl", "zed", "hx"}.contains(program)) return {path + ":" + number};
    if (Names{"kate", "kwrite", "clion"}.contains(program)) return {"--line", number, path};
    return {"+" + number, path};
}

std::string OwnEditor::open(const std::filesystem::path& file, std::uint32_t line) {
    command_ = "code";
    for (const char* variable : {"EDITOR", "VISUAL"}) {
        if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') command_ = value;
    }
    // By custom the variable is a shell's command. The file's name is only ever an argument of it.
    std::vector<std::string> words{"sh", "-c", command_ + " \"$@\"", "sh"};
    for (std::string& word : editor_arguments(command_, file, line)) words.push_back(std::move(word));
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    pid_t process = 0;
    if (const int error = posix_spawn(&process, "/bin/sh", nullptr, nullptr, pointers.data(), environ))
        throw base::Error("cannot start " + command_ + ": " + std::strerror(error));
    running_.push_back(process);
    return fmt::format(
        "{} is opening {} at line {}. An editor with no window appears in the terminal that started structlab.",
        command_, file.filename().string(), line);
}

std::string OwnEditor::problem() {
    std::string problem;
    std::erase_if(running_, [&](int process) {
        int status = 0;
        if (waitpid(process, &status, WNOHANG) == 0) return false;
        if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
            problem = fmt::format(
                "`{}` failed with status {}. Set VISUAL to your editor's command, and start structlab again.", command_,
                WEXITSTATUS(status));
        return true;
    });
    return problem;
}

}  // namespace structlab::viewer
