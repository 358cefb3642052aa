// Opens a file in the user's own editor, at a line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace structlab::viewer {

// What follows the editor's command, in the form that it wants.
std::vector<std::string> editor_arguments(const std::string& command, const std::filesystem::path& file,
                                          std::uint32_t line);

class OwnEditor {
public:
    // The command is VISUAL's, or EDITOR's, or else `code`. It gets our terminal, and may outlive us. Gives what to
    // tell the user; throws base::Error if it cannot be started.
    std::string open(const std::filesystem::path& file, std::uint32_t line);
    // Empty unless one has just failed.
    std::string problem();

private:
    std::string command_;
    std::vector<int> running_;
};

}  // namespace structlab::viewer
