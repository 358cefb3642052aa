#include "course/course.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/steps.h"
#include "base/files.h"
#include "course/exercise_file.h"
#include "course/insides.h"
#include "toolchain/installation.h"

namespace structlab::course {
namespace {

namespace fs = std::filesystem;

// A capstone shares its number with the lesson that it follows.
auto order_of(const Lesson& lesson) { return std::tuple(lesson.number, false, lesson.id); }
auto order_of(const Exercise& exercise) { return std::tuple(exercise.number, exercise.is_capstone, exercise.id); }

template <class Read>
auto read_one(const fs::path& file, Read read) {
    try {
        const toml::table table = toml::parse(base::read_source(file));
        return read(Table(table, file), file.parent_path());
    } catch (const toml::parse_error& error) {
        throw base::Error(fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
    }
}

template <class Item, class Read>
std::vector<Item> read_all(const fs::path& parent, const char* name, Read read) {
    std::vector<Item> items;
    if (!fs::exists(parent)) return items;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
        if (fs::exists(entry.path() / name)) items.push_back(read_one(entry.path() / name, read));
    }
    std::ranges::sort(items, {}, [](const Item& item) { return order_of(item); });
    return items;
}

std::vector<analysis::Pattern> claimed_patterns(const Table& table) {
    std::vector<analysis::Pattern> list;
    for (const std::string& name : table.strings("patterns")) {
        const std::optional<analysis::Pattern> pattern = analysis::pattern_named(name);
        if (!pattern) table.fail("patterns", fmt::format("has '{}', which is not the name of a pattern", name));
        list.push_back(*pattern);
    }
    return list;
}

std::vector<OtherFix> other_fixes_in(const Table& table, const fs::path& folder) {
    std::vector<OtherFix> others;
    if (!table.has_tables("other_fixes")) {
        for (const std::string& text : table.texts("other_fixes")) others.push_back({text});
        return others;
    }
    for (const Table& other : table.tables("other_fixes")) {
        other.allow_only({"text", "program", "finding", "flags"});
        others.push_back({other.text("text"), other.has("program") ? folder / other.text("program") : fs::path(),
                          other.get<std::string>("finding", ""), other.strings("flags")});
    }
    return others;
}

Lesson read_lesson(const Table& table, const fs::path& folder) {
    Lesson lesson{.id = folder.filename(),
                  .title = table.text("title"),
                  .chapter = table.text("chapter"),
                  .number = table.get<int>("number"),
                  .finding = table.text("finding"),
                  .patterns = claimed_patterns(table),
                  .situation = table.text("situation"),
                  .question = table.text("question"),
                  .fix = table.text("fix"),
                  .other_fixes = other_fixes_in(table, folder),
                  .on_real_gpu = table.text("on_real_gpu"),
                  .folder = folder};
    for (const Table& choice : table.tables("choices"))
        lesson.choices.push_back({choice.text("text"), choice.text("reply"), choice.get("right", false)});
    for (const Table& caption : table.tables("captions")) {
        lesson.captions.push_back({caption.text("run") == "fixed", caption.text("step"),
                                   caption.get<std::size_t>("nth", 1), caption.text("text"),
                                   caption.get<std::string>("after", ""), caption.get<std::uint32_t>("thread", 0),
                                   caption.get<bool>("key", false)});
    }
    return lesson;
}

template <class Item>
const Item* find(const std::vector<Item>& items, const std::string& id) {
    const auto found = std::ranges::find(items, id, &Item::id);
    return found == items.end() ? nullptr : &*found;
}

template <class Item>
const Item& require(const std::vector<Item>& items, const std::string& id, const char* kind) {
    if (const Item* item = find(items, id)) return *item;
    std::string ids;
    for (const Item& item : items) ids += (ids.empty() ? "" : ", ") + item.id;
    throw base::Error(fmt::format("there is no {} '{}'. The {}s are: {}", kind, id, kind, ids));
}

}  // namespace

toolchain::Request Lesson::request(bool fixed) const {
    return {.file = program(fixed), .shown_as = program(fixed).filename(), .keeping = trace::Keeping::all};
}

toolchain::Request Lesson::request(const OtherFix& other) const {
    return {.file = other.program,
            .shown_as = other.program.filename(),
            .nvcc_flags = other.flags,
            .keeping = trace::Keeping::all};
}

std::vector<std::string> Lesson::captions_for(const analysis::Analysis& run, bool fixed) const {
    std::vector<std::string> texts(run.model.steps.size());
    std::map<std::string, std::size_t> seen;
    for (trace::StepIndex step = 0; step < texts.size(); ++step) {
        const std::string label = analysis::step_label(run.model, step);
        const std::size_t nth = ++seen[label];
        for (const Caption& caption : captions) {
            if (caption.in_fixed == fixed && caption.step == label && caption.nth == nth && caption.after.empty())
                texts[step] = caption.text;
        }
    }
    return texts;
}

std::string Exercise::solution_text() const {
    if (!has_solution()) throw base::Error("your instructor has withheld the solution of " + id + ".");
    return base::read_source(solution);
}

std::vector<Stop> Course::stops() const {
    std::vector<Stop> all;
    all.reserve(lessons.size() + exercises.size());
    for (const Lesson& each : lessons)
        all.push_back({each.id, each.title, each.chapter, &each, find_exercise(each.id)});
    for (const Exercise& each : exercises) {
        if (find_lesson(each.id) == nullptr) all.push_back({each.id, each.title, each.chapter, nullptr, &each});
    }
    std::ranges::sort(all, {}, [](const Stop& stop) {
        return stop.lesson != nullptr ? order_of(*stop.lesson) : order_of(*stop.exercise);
    });
    return all;
}

const Lesson* Course::find_lesson(const std::string& id) const { return find(lessons, id); }
const Exercise* Course::find_exercise(const std::string& id) const { return find(exercises, id); }
const Lesson& Course::lesson(const std::string& id) const { return require(lessons, id, "lesson"); }
const Exercise& Course::exercise(const std::string& id) const { return require(exercises, id, "exercise"); }

Course load_course(const fs::path& folder) {
    Course course{read_all<Lesson>(folder / "lessons", "lesson.toml", read_lesson),
                  read_all<Exercise>(folder / "exercises", "exercise.toml", read_exercise)};
    if (course.lessons.empty() && course.exercises.empty())
        throw base::Error(folder.string() + " is not a course: it has nothing in lessons/ or exercises/");
    return course;
}

Exercise load_exercise(const fs::path& folder) { return read_one(folder / "exercise.toml", read_exercise); }

std::shared_ptr<analysis::Analysis> analysed_with_lessons(trace::Trace recorded) {
    auto run = std::make_shared<analysis::Analysis>(std::move(recorded));
    if (run->findings.empty()) return run;
    witness_findings(*run);
    static const std::map<analysis::Pattern, std::string> claims = [] {
        std::map<analysis::Pattern, std::string> found;
        for (const fs::path& folder : {toolchain::course_folder(), toolchain::data_folder()}) {
            for (const Lesson& lesson : read_all<Lesson>(folder / "lessons", "lesson.toml", read_lesson)) {
                for (const analysis::Pattern pattern : lesson.patterns) found.try_emplace(pattern, lesson.id);
            }
        }
        return found;
    }();
    for (analysis::Finding& finding : run->findings) {
        if (const auto claim = claims.find(finding.pattern); claim != claims.end()) finding.lesson = claim->second;
    }
    return run;
}

}  // namespace structlab::course
