// A source file that is being edited in the window. The file on disk is the truth, and nothing that was typed or saved
// is ever lost: whatever has to give way is first kept in a file beside it. Failures are thrown as base::Error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace structlab::viewer {

class Draft {
public:
    explicit Draft(std::filesystem::path path);

    std::string text;  // with plain line ends

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool is_unsaved() const { return text != saved_; }
    // Goes up whenever the text is replaced by something other than typing.
    [[nodiscard]] int revision() const { return revision_; }

    // Takes up a change that another program has made, and gives whether there was one. If there were unsaved edits
    // too, that is a conflict, and they go to FILE.mine.
    bool look();
    // Whole or not at all, with the file's own line ends. It looks first, and saves nothing after a conflict.
    void save();
    // Saves this in place of the text, which goes to FILE.old. Gives that path.
    std::filesystem::path replace(const std::string& other);
    // Gives the path, FILE.unsaved.
    [[nodiscard]] std::filesystem::path keep_unsaved() const;

    // Where the edits of the last conflict are; empty once it is settled.
    [[nodiscard]] const std::filesystem::path& conflict() const { return conflict_; }
    void keep_theirs() { conflict_.clear(); }
    // Gives the path at which theirs is kept.
    std::filesystem::path take_mine_back();

private:
    [[nodiscard]] std::string as_bytes() const;
    [[nodiscard]] std::filesystem::path keep_beside(const std::string& ending) const;

    std::filesystem::path path_;
    std::string bytes_;  // of the file, when it was last seen
    std::string saved_;  // the same, with plain line ends
    int revision_ = 0;
    std::filesystem::path conflict_;
    std::string mine_;
};

}  // namespace structlab::viewer
