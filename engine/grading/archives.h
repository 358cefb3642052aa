// The files in a folder or an archive, one at a time. Nothing is ever unpacked under a name that an archive chose.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "base/error.h"

namespace structlab::grading {

// A file or an archive cannot be taken. The message is a clause, such as "it is damaged".
struct Refusal : base::Error {
    using Error::Error;
};

struct Entry {
    std::string path;        // printable, with / between its parts
    std::uint64_t size = 0;  // as declared
    bool is_plain_file = true;
    // During the visit only. It stops one byte past the limit, and throws Refusal for damaged data.
    std::function<std::string(std::uint64_t limit)> read;
};

using Visitor = std::function<void(const Entry&)>;

// These throw Refusal for what cannot be listed. Links are reported and not followed, apart from links to
// folders at the top, which are the instructor's own. In a zip file, a damaged entry harms no other.
void visit_folder(const std::filesystem::path& folder, const std::filesystem::path& left_out, const Visitor& visit);
void visit_archive_file(const std::filesystem::path& file, const Visitor& visit);
void visit_archive_bytes(std::string_view bytes, const Visitor& visit);

// The name without .zip, .tar, .tgz or .tar.gz; the same name if it is not an archive's.
std::string without_archive_ending(const std::string& name);
bool escapes_its_folder(std::string_view path);

using AddFile = std::function<void(const std::string& path, std::string_view contents, bool is_program)>;
// `ending` is .zip or .tar. Only one file is in memory at a time.
void write_archive(std::ostream& out, const std::string& ending, const std::function<void(const AddFile&)>& fill);
// With the folder's contents at its root.
void pack_folder(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace structlab::grading
