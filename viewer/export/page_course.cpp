#include "viewer/export/page_course.h"

#include "base/files.h"
#include "base/words.h"
#include "course/assigned.h"
#include "course/difference.h"
#include "toolchain/installation.h"

namespace structlab::viewer {
namespace {

Json changes_of(const std::string& before, const std::string& after) {
    using Kind = course::DifferenceLine::Kind;
    constexpr base::Words<Kind, 4> kinds{
        {{Kind::same, "same"}, {Kind::removed, "removed"}, {Kind::added, "added"}, {Kind::gap, "gap"}}};
    Json lines = Json::array();
    for (const course::DifferenceLine& line : course::difference(before, after, 1))
        lines.push_back(
            {{"kind", base::word_for(kinds, line.kind)}, {"number", line.number}, {"tokens", coloured(line.text)}});
    return lines;
}

Json lesson_for_page(const course::Lesson& lesson) {
    const std::string broken = base::read_source(lesson.program(false));
    Json made{{"number", lesson.number},
              {"situation", lesson.situation},
              {"question", lesson.question},
              {"source", listing_of(lesson.program(false).filename(), broken)},
              {"changes", changes_of(broken, base::read_source(lesson.program(true)))},
              {"fix", lesson.fix},
              {"on_real_gpu", lesson.on_real_gpu},
              {"choices", Json::array()},
              {"other_fixes", Json::array()}};
    for (const course::Choice& choice : lesson.choices)
        made["choices"].push_back({{"text", choice.text}, {"reply", choice.reply}, {"is_right", choice.is_right}});
    for (const course::OtherFix& other : lesson.other_fixes) made["other_fixes"].push_back(other.text);
    return made;
}

Json exercise_for_page(const course::Exercise& exercise, const course::Assigned& assigned) {
    Json made{{"title", exercise.title}, {"task", exercise.task}, {"is_capstone", exercise.is_capstone}};
    if (const course::AssignedExercise* work = assigned.find(exercise.id)) {
        made["worth"] = work->worth();
        made["terms"] = work->terms;
    }
    for (const std::filesystem::path& name : exercise.files) {
        const std::string text = base::read_source(exercise.folder / name);
        made["files"].push_back(listing_of(name, text));
        made["files"].back()["text"] = text;
    }
    return made;
}

}  // namespace

Json course_for_page(const course::Course& course) {
    const course::Assigned assigned = course::read_assigned(toolchain::course_folder());
    Json stops = Json::array();
    for (const course::Stop& stop : course.stops()) {
        stops.push_back(
            {{"id", stop.id},
             {"title", stop.title},
             {"chapter", stop.chapter},
             {"lesson", stop.lesson != nullptr ? lesson_for_page(*stop.lesson) : Json()},
             {"exercise", stop.exercise != nullptr ? exercise_for_page(*stop.exercise, assigned) : Json()}});
    }
    return {{"stops", stops}, {"assigned", assigned.exercises.empty() ? "" : assigned.summary()}};
}

}  // namespace structlab::viewer
