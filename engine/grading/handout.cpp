#include "grading/handout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/files.h"
#include "course/assigned.h"
#include "grading/answers.h"
#include "grading/gradebook.h"
#include "toolchain/installation.h"

namespace structlab::grading {
namespace {

namespace fs = std::filesystem;

void copy_support(const course::Exercise& exercise, const fs::path& course) {
    if (const fs::path support = exercise.folder.parent_path() / "support"; fs::exists(support))
        copy_writable(support, course / "exercises/support");
}

// In the handout's copy.
void edit_description(const fs::path& folder, const std::function<void(toml::table&)>& edit) {
    toml::table description = toml::parse(base::read_source(folder / "exercise.toml"));
    edit(description);
    std::ostringstream text;
    text << description << '\n';
    base::write_file(folder / "exercise.toml", text.view());
}

void keep_hints(std::size_t count, const fs::path& folder) {
    edit_description(folder, [&](toml::table& description) {
        toml::array* hints = description["hints"].as_array();
        while (hints != nullptr && hints->size() > count) hints->pop_back();
    });
}

// The trials that only grading runs stay out even so.
void add_solution(const course::Exercise& exercise, const fs::path& course) {
    write_files(course::files_of_answer(exercise, exercise.solution), course / "solutions" / exercise.id);
    edit_description(course / "exercises" / exercise.id, [&](toml::table& description) {
        description.insert_or_assign("why_it_works", exercise.why_it_works);
    });
}

course::Assigned as_students_see(const Gradebook& book) {
    course::Assigned assigned{
        book.title, book.late.due ? moment_text(*book.late.due) : "",
        trimmed(book.late.in_words() +
                (book.partial_credit ? "" : " An exercise earns its points only if it passes whole."))};
    for (const Column& column : book.columns) {
        std::vector<std::string> shares(column.criteria.size());
        std::ranges::transform(column.criteria, shares.begin(), [&](const course::Criterion& criterion) {
            return fmt::format("{} ({})", criterion.name, points_text(column.worth_of(criterion)));
        });
        std::string terms = column.scale.weights.empty() ? "" : fmt::format("The points: {}.", fmt::join(shares, "; "));
        if (!column.scale.required.empty())
            terms += fmt::format(" It earns nothing without: {}.", fmt::join(column.scale.required, "; "));
        assigned.exercises.push_back({column.exercise.id, column.scale, trimmed(terms)});
    }
    return assigned;
}

}  // namespace

void copy_writable(const fs::path& from, const fs::path& to) {
    fs::create_directories(fs::is_directory(from) ? to : to.parent_path());
    if (fs::is_directory(from)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(from))
            copy_writable(entry, to / entry.path().filename());
        return;
    }
    fs::copy_file(from, to, fs::copy_options::overwrite_existing);
    fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

void require_new_or_empty(const fs::path& folder) {
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
        throw base::Error(folder.string() +
                          " exists already. Name a new or empty folder, so that nothing old is left in it.");
}

bool is_built_in(const course::Exercise& exercise) {
    std::error_code absent;
    const fs::path list = toolchain::data_folder() / "solutions/public.txt";
    return fs::equivalent(exercise.folder, toolchain::data_folder() / "exercises" / exercise.id, absent) &&
           fs::exists(list) && ('\n' + base::read_source(list)).find('\n' + exercise.id + '\n') != std::string::npos;
}

void copy_without_solution(const course::Exercise& exercise, const fs::path& course, const course::Audience& audience) {
    copy_support(exercise, course);
    course::write_without_solution(exercise, course / "exercises" / exercise.id, audience);
}

std::vector<std::string> write_handout(const Assignment& assignment, const std::vector<std::string>& with_solutions,
                                       const fs::path& folder) {
    require_new_or_empty(folder);
    for (const std::string& id : with_solutions) {
        if (!assignment.course.exercise(id).has_solution()) throw base::Error(id + " has no solution to hand out");
        if (assignment.task_for(id) != nullptr)
            throw base::Error(id + " is assigned, so its solution cannot be handed out");
    }
    const course::Assigned assigned = as_students_see(open_gradebook(assignment, "auto"));
    // An exercise that fails leaves no half of a handout.
    const base::ScratchFolder draft;
    for (const course::Lesson& lesson : assignment.course.lessons)
        copy_writable(lesson.folder, draft.path() / "lessons" / lesson.id);
    std::vector<std::string> withheld;
    for (const course::Exercise& exercise : assignment.course.exercises) {
        const Task* task = assignment.task_for(exercise.id);
        const fs::path copy = draft.path() / "exercises" / exercise.id;
        if (task == nullptr && is_built_in(exercise)) {
            copy_support(exercise, draft.path());
            copy_writable(exercise.folder, copy);
            if (exercise.has_solution())
                copy_writable(exercise.solution.parent_path(), draft.path() / "solutions" / exercise.id);
            continue;
        }
        copy_without_solution(exercise, draft.path(), {});
        if (std::ranges::count(with_solutions, exercise.id) > 0) {
            add_solution(exercise, draft.path());
            continue;
        }
        withheld.push_back(exercise.id);
        if (const auto hints = task != nullptr && task->hints ? task->hints : assignment.hints)
            keep_hints(*hints, copy);
    }
    course::write_assigned(assigned, draft.path());
    copy_writable(draft.path(), folder);
    return withheld;
}

}  // namespace structlab::grading
