// The part of the State that changes the user's files: drafts, scratch copies of lessons, and fixes that were tried.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "toolchain/project.h"
#include "viewer/state.h"

namespace structlab::viewer {
namespace {

std::optional<TriedFix> tried_fix_for(const toolchain::Request& request, const analysis::Analysis& run) {
    fixing::Fixes fixes = fixing::try_fixes(request, run, {.input = request.input});
    if (!fixes.patched) return std::nullopt;
    const auto left = std::ranges::count_if(fixes.patched->findings, &analysis::Finding::is_mistake);
    TriedFix fix{.outcome = left == 0 ? "the run is then clean" : "the run then has " + base::counted(left, "mistake")};
    for (const auto& [file, edits] : fixes.changes) {
        if (run.trace.sources.size() > 1) fix.lines.push_back({.text = "// " + file.path.filename().string()});
        for (course::DifferenceLine& line : fixing::changed_lines(file.bytes, edits, 1)) {
            line.text.erase(line.text.find_last_not_of("\r\n") + 1);
            fix.lines.push_back(std::move(line));
        }
    }
    fix.changes = std::move(fixes.changes);
    return fix;
}

}  // namespace

std::filesystem::path State::path_of_source(std::uint32_t index) const {
    const RunView* view = (tab == Tab::file ? opened : exercise).result.view.get();
    if (view == nullptr || (tab != Tab::file && tab != Tab::exercise)) return {};
    const trace::Source& source = view->run->trace.sources[index];
    std::filesystem::path path = source.name;
    if (tab == Tab::exercise) {
        const std::vector<std::filesystem::path> files = editable_files();
        const auto found = std::ranges::find(files, path.filename(), &std::filesystem::path::filename);
        return found != files.end() && !source.is_given ? *found : std::filesystem::path();
    }
    if (index == 0 && is_program_ && !std::filesystem::is_directory(file)) path = file;
    return std::filesystem::is_regular_file(path) ? std::filesystem::absolute(path).lexically_normal()
                                                  : std::filesystem::path();
}

std::vector<std::filesystem::path> State::editable_files() const {
    std::vector<std::filesystem::path> files;
    if (tab == Tab::exercise) {
        for (const std::filesystem::path& name : stop->exercise->files)
            files.push_back((answer.parent_path() / name).lexically_normal());
    }
    for (std::uint32_t index = 0;
         can_edit() && opened.result.view && index < opened.result.view->run->trace.sources.size(); ++index) {
        if (std::filesystem::path path = path_of_source(index); !path.empty()) files.push_back(std::move(path));
    }
    return files;
}

void State::show_draft(const std::filesystem::path& path) {
    attempt([&] {
        Draft* wanted = &drafts_.try_emplace(path, path).first->second;
        if (std::exchange(draft, wanted) != wanted) caret = {.revision = wanted->revision()};
        wanted->look();
    });
}

void State::edit(const std::filesystem::path& path, std::uint32_t line) {
    show_draft(path);
    if (draft == nullptr || draft->path() != path) return;
    if (tab == Tab::file) edited_ = path;
    is_editing |= tab == Tab::file;
    shows_exercise_run = is_memory_alone = false;
    is_typing = caret.wants_keys = true;
    caret.wanted_line = caret.line_to_show = line;
}

void State::edit_next_file() {
    const std::vector<std::filesystem::path> files = editable_files();
    const auto index = static_cast<std::size_t>(std::ranges::find(files, draft->path()) - files.begin());
    show_draft(files[(index + 1) % files.size()]);
    if (tab == Tab::file) edited_ = draft->path();
}

void State::save() {
    if (draft == nullptr || (!draft->is_unsaved() && std::filesystem::exists(draft->path()))) return;
    attempt([&] {
        draft->save();
        if (tab == Tab::file) run_opened_file();
    });
}

void State::take_mine_back() {
    attempt(
        [&] { notice = "Your version is back, and saved. The other is kept as " + draft->take_mine_back().string(); });
}

void State::open_in_own_editor(const std::filesystem::path& path, std::uint32_t line) {
    attempt([&] { notice = own_editor_.open(path, line); });
}

void State::what_if(const toolchain::Request& original) {
    attempt([&] {
        const std::string variant =
            original.file == lesson()->program(false) ? "" : "-" + original.file.stem().string();
        const std::filesystem::path copy =
            (workspace.folder() / "what-if" / (stop->id + variant + ".cu")).lexically_normal();
        std::filesystem::create_directories(copy.parent_path());
        if (!std::filesystem::exists(copy)) base::write_file(copy, base::read_file(original.file));
        original_ = original.file;
        toolchain::Request request = original;
        request.file = copy;
        request.shown_as = copy.filename();
        request.real_gpu = options_.request.real_gpu;
        if (file != copy) open_program(request);
        edited_ = copy;
        is_editing = true;
        show(Tab::file);
    });
}

void State::restart_what_if() {
    attempt([&] {
        const std::string text = base::read_source(original_);
        if (draft->text != text)
            notice = "The lesson's program is back. Yours is kept as " + draft->replace(text).string();
    });
}

void State::try_a_fix() {
    if (!is_program_ || !opened.result.view || !options_.screenshot.empty() ||
        std::ranges::none_of(opened.result.view->run->findings, &analysis::Finding::is_mistake))
        return;
    start(trial, [request = opened_request_, run = opened.result.view->run] {
        return Job::Result{.fix = tried_fix_for(request, *run)};
    });
}

void State::apply_fix() {
    if (!trial.result.fix) return;
    attempt([&] {
        std::vector<std::string> backups;
        for (const std::filesystem::path& backup : fixing::apply_changes(trial.result.fix->changes))
            backups.push_back(backup.filename());
        notice = fmt::format("The fix is applied. Your earlier version is kept as {}.", fmt::join(backups, ", "));
        run_opened_file();
    });
}

std::vector<std::string> State::keep_unsaved_edits() const {
    std::vector<std::string> messages;
    for (const auto& [path, each] : drafts_) {
        if (!each.is_unsaved()) continue;
        try {
            messages.push_back("Your unsaved edits are kept as " + each.keep_unsaved().string());
        } catch (const base::Error& error) {
            messages.push_back(
                fmt::format("{}. This is {} with your unsaved edits:\n{}", error.what(), path.string(), each.text));
        }
    }
    return messages;
}

}  // namespace structlab::viewer
