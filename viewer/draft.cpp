#include "viewer/draft.h"

#include <unistd.h>

#include "base/files.h"

namespace structlab::viewer {

Draft::Draft(std::filesystem::path path) : path_(std::move(path)) {
    base::read_source(path_);  // it refuses what is not text
    text = saved_ = base::with_plain_lines(bytes_ = base::read_file(path_));
}

std::string Draft::as_bytes() const {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    const std::size_t end = bytes_.find_first_of("\r\n");
    const std::string line_end =
        end == std::string::npos ? "\n" : bytes_.substr(end, bytes_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    std::string bytes(bytes_.starts_with(mark) ? mark : "");
    for (const char character : text) character == '\n' ? bytes += line_end : bytes += character;
    return bytes;
}

std::filesystem::path Draft::keep_beside(const std::string& ending) const {
    for (int number = 1;; ++number) {
        std::filesystem::path kept = path_.string() + ending + (number > 1 ? std::to_string(number) : "");
        if (std::filesystem::exists(std::filesystem::symlink_status(kept))) continue;
        base::write_file(kept, as_bytes());
        return kept;
    }
}

bool Draft::look() {
    if (!std::filesystem::exists(path_)) return false;  // an editor is renaming its draft into place
    if (base::read_file(path_) == bytes_) return false;
    Draft theirs(path_);
    if (theirs.text != saved_ && theirs.text != text) {
        if (is_unsaved()) {
            conflict_ = keep_beside(".mine");
            mine_ = text;
        }
        text = theirs.text;
        ++revision_;
    }
    bytes_ = std::move(theirs.bytes_);
    saved_ = std::move(theirs.saved_);
    return true;
}

void Draft::save() {
    look();
    const bool exists = std::filesystem::exists(path_);
    if (exists && !is_unsaved()) return;
    if (exists && access(path_.c_str(), W_OK) != 0)
        throw base::Error(path_.string() + " is read-only, so it was not saved");
    const std::string bytes = as_bytes();
    exists ? base::rewrite_file(std::filesystem::canonical(path_), bytes) : base::write_file(path_, bytes);
    bytes_ = bytes;
    saved_ = text;
}

std::filesystem::path Draft::replace(const std::string& other) {
    look();
    std::filesystem::path kept = keep_beside(".old");
    text = other;
    ++revision_;
    save();
    return kept;
}

std::filesystem::path Draft::keep_unsaved() const { return keep_beside(".unsaved"); }

std::filesystem::path Draft::take_mine_back() {
    std::filesystem::path kept = replace(std::string(mine_));
    conflict_.clear();
    return kept;
}

}  // namespace structlab::viewer
