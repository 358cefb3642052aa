#include "course/hand_in.h"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>
#include <memory>

#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace structlab::course {
namespace {

namespace fs = std::filesystem;

std::string zipped(const std::vector<fs::path>& files) {
    std::string bytes;
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
    const auto require = [&](la_ssize_t status) {
        if (status < 0)
            throw toolchain::Error(std::string("cannot make the zip file: ") + archive_error_string(zip.get()));
    };
    const auto append = [](archive*, void* target, const void* data, std::size_t size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    require(archive_write_set_format_zip(zip.get()));
    require(archive_write_set_bytes_in_last_block(zip.get(), 1));
    require(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr));
    for (const fs::path& file : files) {
        const std::string contents = toolchain::read_file(file);
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), file.filename().c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), std::ssize(contents));
        archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
        require(archive_write_header(zip.get(), entry.get()));
        require(archive_write_data(zip.get(), contents.data(), contents.size()));
    }
    require(archive_write_close(zip.get()));
    return bytes;
}

}  // namespace

std::vector<const Exercise*> pack_hand_in(const Course& course, const Workspace& workspace, const fs::path& zip) {
    if (zip.extension() != ".zip")
        throw toolchain::Error("the name of a hand-in must end in .zip, and " + zip.string() + " does not");
    std::vector<const Exercise*> answered;
    std::vector<fs::path> files;
    for (const Exercise& exercise : course.exercises) {
        const fs::path file = workspace.folder() / exercise.starter.filename();
        if (!fs::exists(file) || toolchain::read_source(file) == toolchain::read_source(exercise.starter)) continue;
        answered.push_back(&exercise);
        files.push_back(file);
    }
    if (answered.empty())
        throw toolchain::Error("there is nothing to hand in: no exercise in " + workspace.folder().string() +
                               " has been changed");
    if (const fs::path progress = workspace.folder() / "progress.json"; fs::exists(progress)) files.push_back(progress);
    toolchain::write_file(zip, zipped(files));
    return answered;
}

}  // namespace structlab::course
