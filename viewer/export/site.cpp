#include "viewer/export/site.h"

#include <fmt/format.h>

#include <mutex>

#include "base/files.h"
#include "base/parallel.h"
#include "viewer/export/html.h"
#include "viewer/export/page_course.h"
#include "viewer/export/page_run.h"
#include "viewer/runs.h"

namespace structlab::viewer {
namespace {

namespace fs = std::filesystem;

constexpr ThreadRoom room_in_a_lesson{700, 1'500'000};
constexpr std::string_view run_begins = "receiveRun(";

// Hidden files, such as a repository's, are no sign of other work.
void require_no_other_work(const fs::path& folder) {
    if (!fs::exists(folder)) return;
    if (!fs::is_directory(folder)) throw base::Error(folder.string() + " is a file; name a folder for the site");
    if (fs::exists(folder / "index.html") && is_page_of_a_site(base::read_file(folder / "index.html"))) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!entry.path().filename().string().starts_with('.'))
            throw base::Error(fmt::format("{} has files that are not from `export site`, such as {}; name a new folder",
                                          folder.string(), entry.path().filename().string()));
    }
}

void remove_earlier_runs(const fs::path& folder, const std::vector<std::string>& names) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".js" && entry.is_regular_file() &&
            std::ranges::count(names, entry.path().stem().string()) == 0 &&
            base::read_file(entry.path()).starts_with(run_begins))
            fs::remove(entry.path());
    }
}

}  // namespace

std::uint64_t write_site(const course::Course& course, const fs::path& folder,
                         const std::function<void(std::size_t, std::size_t)>& report) {
    require_no_other_work(folder);
    if (std::error_code error; !fs::create_directories(folder, error) && error)
        throw base::Error("cannot make the folder " + folder.string() + ": " + error.message());
    std::vector<std::string> names;
    for (const course::Lesson& lesson : course.lessons)
        names.insert(names.end(), {lesson.id + ".broken", lesson.id + ".fixed"});
    // A page in a folder may load scripts, and nothing else.
    std::vector<std::string> scripts(names.size());
    std::mutex reporting;
    std::size_t done = 0;
    base::in_parallel(names.size(), 0, [&](std::size_t index) {
        const Json run = run_for_page(run_lesson(course.lessons[index / 2], index % 2 == 1, false), room_in_a_lesson);
        scripts[index] = fmt::format("{}\"{}\");\n", run_begins, packed_for_page(run));
        const std::scoped_lock lock(reporting);
        report(++done, names.size());
    });
    const std::string page = page_with(PageKind::site, {{"course", course_for_page(course)}});
    base::write_file(folder / "index.html", page);
    fs::create_directory(folder / "runs");
    std::uint64_t bytes = page.size();
    for (std::size_t index = 0; index < names.size(); ++index) {
        base::write_file(folder / "runs" / (names[index] + ".js"), scripts[index]);
        bytes += scripts[index].size();
    }
    remove_earlier_runs(folder / "runs", names);
    return bytes;
}

}  // namespace structlab::viewer
