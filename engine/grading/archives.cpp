#include "grading/archives.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <ctime>
#include <fstream>
#include <memory>
#include <set>

#include "base/files.h"
#include "grading/names.h"
#include "grading/shelf.h"
#include "grading/text.h"
#include "grading/zip_headers.h"

namespace structlab::grading {
namespace {

namespace fs = std::filesystem;
using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::size_t block_bytes = 1 << 16;
constexpr int most_damaged = 20;

// libarchive gives and takes names in the encoding of the thread's locale.
class NamesInUtf8 {
public:
    NamesInUtf8() : before_(uselocale(utf8())) {}
    ~NamesInUtf8() { uselocale(before_); }
    NamesInUtf8(const NamesInUtf8&) = delete;
    NamesInUtf8& operator=(const NamesInUtf8&) = delete;

private:
    static locale_t utf8() {
        static auto* const locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return locale;
    }
    locale_t before_;
};

la_ssize_t checked(const Archive& handle, la_ssize_t status) {
    if (status >= ARCHIVE_OK) return status;
    const char* words = archive_error_string(handle.get());
    throw Refusal(words != nullptr ? one_line(words) : "it is damaged");
}

// Two names in an old encoding must not become one, or one student could get another's grade.
std::string path_text(const std::string& name) {
    if (one_line(name) == name) return name;
    std::string text;
    for (const unsigned char byte : name)
        text += byte < ' ' || byte > '~' ? fmt::format("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
    return text;
}

std::string read_up_to(std::uint64_t limit, const std::function<std::size_t(char*, std::size_t)>& read_some) {
    std::string bytes;
    std::array<char, block_bytes> block;
    while (bytes.size() <= limit) {
        const std::size_t count =
            read_some(block.data(), std::min<std::uint64_t>(block.size(), limit + 1 - bytes.size()));
        if (count == 0) break;
        bytes.append(block.data(), count);
    }
    return bytes;
}

// A zip's index is at its end, so one that lacks it is not even recognised.
void require_open(const Archive& reader, int status, std::string_view first_bytes) {
    if (status != ARCHIVE_OK && first_bytes.starts_with("PK\x03\x04"))
        throw Refusal("it is a zip file whose end is missing, as when a download or an upload is cut off");
    if (status != ARCHIVE_OK && first_bytes.empty()) throw Refusal("it is empty");
    checked(reader, status);
}

// Passes over the first `seen` entries. Damaged data spoils the reader, so this then gives the number seen so far.
std::optional<std::size_t> visit_from(std::size_t seen, const std::function<void(const Archive&)>& open,
                                      const Visitor& visit) {
    const NamesInUtf8 names;
    const Archive reader(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(reader.get());  // it passes over an entry without expanding it
    archive_read_support_format_tar(reader.get());
    archive_read_support_filter_gzip(reader.get());
    open(reader);
    bool is_spoiled = false;
    const auto read = [&](std::uint64_t limit) {
        return read_up_to(limit, [&](char* block, std::size_t size) {
            const la_ssize_t count = archive_read_data(reader.get(), block, size);
            is_spoiled = count < 0;
            return checked(reader, count);
        });
    };
    std::string path;
    for (std::size_t index = 0; !is_spoiled; ++index) {
        archive_entry* header = nullptr;
        const int status = archive_read_next_header(reader.get(), &header);
        if (status == ARCHIVE_EOF) return std::nullopt;
        if (status < ARCHIVE_WARN)
            throw Refusal(fmt::format("it is cut off or damaged {}, where not even a file's name can be read",
                                      path.empty() ? "at its start" : "just after " + path));
        const char* name = archive_entry_pathname(header);
        path = path_text(name != nullptr ? name : "(a name that cannot be read)");
        if (index < seen) continue;
        std::ranges::replace(path, '\\', '/');
        const bool is_folder = archive_entry_filetype(header) == AE_IFDIR;
        if (is_folder && !path.ends_with('/')) path += '/';
        ++seen;
        visit({path, static_cast<std::uint64_t>(archive_entry_size(header)),
               archive_entry_filetype(header) == AE_IFREG && archive_entry_hardlink(header) == nullptr, read});
    }
    return seen;
}

void visit_archive(const std::function<void(const Archive&)>& open, const Visitor& visit) {
    std::optional<std::size_t> seen = 0;
    for (int damaged = 0; seen; ++damaged) {
        if (damaged > most_damaged)
            throw Refusal(fmt::format("more than {} of its files cannot be read", most_damaged));
        seen = visit_from(*seen, open, visit);
    }
}

void visit_below(const fs::path& folder, const std::string& prefix, const fs::path& left_out, const Visitor& visit) {
    std::error_code error;
    Shelf<> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
        names.put(entry.path().filename().native());
    if (error && prefix.empty()) throw Refusal(error.message());
    const auto visit_unreadable = [&](const std::string& path) {
        visit({path, 0, true, [&](std::uint64_t) -> std::string { throw Refusal(error.message()); }});
    };
    if (error) visit_unreadable(prefix + "*");
    for (auto name = names.begin(); name != names.end(); ++name) {
        const fs::directory_entry entry(folder / name.key(), error);
        const std::string path = prefix + path_text(name.key());
        if (error) {
            visit_unreadable(path);
            continue;
        }
        if (entry.is_directory(error) && (prefix.empty() || !entry.is_symlink(error))) {
            if (fs::equivalent(entry, left_out, error) || is_clutter(path)) continue;
            visit({path + "/", 0, false, {}});
            visit_below(entry, path + "/", left_out, visit);
            continue;
        }
        const bool is_plain = !entry.is_symlink(error) && entry.is_regular_file(error);
        visit({path, is_plain ? entry.file_size(error) : 0, is_plain, [&](std::uint64_t limit) {
                   std::ifstream input(entry.path(), std::ios::binary);
                   if (!input) throw Refusal(std::strerror(errno));
                   return read_up_to(limit,
                                     [&](char* block, std::size_t size) { return input.read(block, size).gcount(); });
               }});
    }
}

}  // namespace

void visit_folder(const fs::path& folder, const fs::path& left_out, const Visitor& visit) {
    visit_below(folder, "", left_out, visit);
}

void visit_archive_file(const fs::path& file, const Visitor& visit) {
    std::string start(4, ' ');
    std::ifstream input(file, std::ios::binary);
    if (!input) throw Refusal(std::strerror(errno));
    start.resize(input.read(start.data(), std::ssize(start)).gcount());
    input.clear();
    if (const auto headers = mended_headers(input); !headers.empty()) {
        std::string bytes = base::read_file(file);
        for (const auto& [offset, header] : headers) bytes.replace(offset, header.size(), header);
        return visit_archive_bytes(bytes, visit);
    }
    visit_archive(
        [&](const Archive& reader) {
            require_open(reader, archive_read_open_filename(reader.get(), file.c_str(), block_bytes), start);
        },
        visit);
}

void visit_archive_bytes(std::string_view bytes, const Visitor& visit) {
    visit_archive(
        [&](const Archive& reader) {
            require_open(reader, archive_read_open_memory(reader.get(), bytes.data(), bytes.size()), bytes);
        },
        visit);
}

std::string without_archive_ending(const std::string& name) {
    const std::string lower = lower_case(name);
    for (const std::string_view ending : {".zip", ".tar", ".tgz", ".tar.gz"}) {
        if (lower.ends_with(ending)) return name.substr(0, name.size() - ending.size());
    }
    return name;
}

bool escapes_its_folder(std::string_view path) {
    return path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/") ||
           ("/" + std::string(path) + "/").find("/../") != std::string::npos;
}

void write_archive(std::ostream& out, const std::string& ending, const std::function<void(const AddFile&)>& fill) {
    const NamesInUtf8 names;
    const Archive writer(archive_write_new(), archive_write_free);
    checked(writer, archive_write_set_format_filter_by_ext(writer.get(), ending.c_str()));
    checked(writer, archive_write_set_bytes_in_last_block(writer.get(), 1));
    const auto put = [](archive*, void* stream, const void* bytes, std::size_t size) -> la_ssize_t {
        static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
        return static_cast<la_ssize_t>(size);
    };
    checked(writer, archive_write_open(writer.get(), &out, nullptr, put, nullptr));
    fill([&](const std::string& path, std::string_view contents, bool is_program) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), path.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | (is_program ? 0755 : 0644));
        archive_entry_set_size(entry.get(), std::ssize(contents));
        archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
        checked(writer, archive_write_header(writer.get(), entry.get()));
        checked(writer, archive_write_data(writer.get(), contents.data(), contents.size()));
    });
    checked(writer, archive_write_close(writer.get()));
}

void pack_folder(const fs::path& folder, const fs::path& file) {
    const std::set<fs::directory_entry> items(fs::recursive_directory_iterator(folder), {});
    const auto fill = [&](const AddFile& add) {
        for (const fs::directory_entry& item : items) {
            if (item.is_directory()) continue;
            add(item.path().lexically_relative(folder), base::read_file(item),
                (item.status().permissions() & fs::perms::owner_exec) != fs::perms::none);
        }
    };
    base::write_file(file, [&](std::ostream& out) { write_archive(out, file.extension(), fill); });
}

}  // namespace structlab::grading
