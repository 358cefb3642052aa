#include "grading/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "analysis/report_json.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

using Json = nlohmann::ordered_json;

constexpr int grades_version = 1;

Json json_of(const Concern& concern) {
    return {{"kind", concern.kind}, {"subject", concern.subject}, {"text", concern.text}};
}

// A further key of the outermost object, whose list is never whole in memory.
template <class Item, class Convert>
void write_list(const char* key, const Shelf<Item>& items, const Convert& convert, std::ostream& out) {
    out << ",\n  \"" << key << "\": [";
    const char* separator = "";
    for (const Item& item : items) {
        out << std::exchange(separator, ",");
        std::istringstream lines(analysis::dump(convert(item)));
        for (std::string line; std::getline(lines, line);) out << "\n    " << line;
    }
    out << (items.empty() ? "]" : "\n  ]");
}

struct Tally {
    std::size_t tests = 0;
    std::size_t failures = 0;
    std::size_t errors = 0;
    std::size_t skipped = 0;

    // Gives the element that the outcome is written as.
    std::string add(const std::string& outcome) {
        ++tests;
        if (outcome == "pass") return "";
        const bool is_skipped = outcome == "unsupported" || outcome == "undecided";
        ++(is_skipped ? skipped : outcome == "grader-fault" ? errors : failures);
        return is_skipped ? "skipped" : outcome == "grader-fault" ? "error" : "failure";
    }
    [[nodiscard]] std::string attributes() const {
        return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures, errors, skipped);
    }
};

// Canvas takes a column with one of these in its title for a sum of its own, and ignores it.
std::string canvas_title(std::string title) {
    for (const char* first : {"final ", "current "}) {
        for (const char* second : {"score", "points", "grade"}) {
            const std::size_t at = lower_case(title).find(std::string(first) + second);
            if (at != std::string::npos) title[title.find(' ', at)] = '-';
        }
    }
    return title;
}

Json record_of(const Gradebook& book, const Grade& grade) {
    const Student& student = grade.student;
    Json exercises = Json::object();
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const std::string& id = book.columns[index].exercise.id;
        const Mark& mark = grade.marks[index];
        const Answer answer = student.answers.contains(id) ? student.answers.at(id) : Answer();
        Json misconceptions = Json::array();
        for (const Misconception& each : mark.misconceptions) misconceptions.push_back(each.key);
        exercises[id] = {{"outcome", mark.outcome},
                         {"points", mark.points},
                         {"file", answer.file},
                         {"passed", mark.passed},
                         {"mistake", mark.mistake},
                         {"summary", mark.summary},
                         {"misconceptions", std::move(misconceptions)},
                         {"other_files", answer.other_files},
                         {"digest", answer.stored},
                         {"overridden", mark.is_overridden},
                         {"comment", mark.comment}};
    }
    Json attention = Json::array();
    for (const Concern& concern : student.concerns) attention.push_back(json_of(concern));
    Json members = Json::array();
    for (const Person& member : student.members) members.push_back({{"student", member.name}, {"id", member.id}});
    return {{"student", student.name},
            {"id", student.id},
            {"late", grade.lateness.is_late},
            {"total", grade.total},
            {"feedback", "feedback/" + grade.page},
            {"exercises", std::move(exercises)},
            {"attention", std::move(attention)},
            {"handed_in", !student.is_absent},
            {"late_seconds", grade.lateness.by},
            {"late_percent", grade.lateness.percent},
            {"late_penalty", grade.penalty},
            {"overridden", grade.is_overridden},
            {"comment", grade.comment},
            {"members", std::move(members)}};
}

}  // namespace

Json head_of(const Gradebook& book) {
    Json exercises = Json::array();
    for (const Column& column : book.columns) {
        Json criteria = Json::array();
        for (const course::Criterion& criterion : column.criteria) {
            criteria.push_back({{"name", criterion.name}, {"points", column.worth_of(criterion)}});
            if (column.scale.requires_it(criterion)) criteria.back()["required"] = true;
        }
        exercises.push_back({{"id", column.exercise.id},
                             {"title", column.exercise.title},
                             {"max_points", column.scale.points},
                             {"criteria", std::move(criteria)}});
    }
    return {{"version", grades_version},
            {"title", book.title},
            {"seed", book.seed},
            {"max_points", book.most_points()},
            {"partial_credit", book.partial_credit},
            {"due", book.late.due ? moment_text(*book.late.due) : ""},
            {"exercises", std::move(exercises)}};
}

void write_grades_csv(const Gradebook& book, std::ostream& out) {
    const bool tells_lateness = book.late.due || book.late.charges();
    Row header{"student", "id"};
    for (const Column& column : book.columns) header.push_back(column.exercise.id);
    header.emplace_back("total");
    if (tells_lateness) header.insert(header.end(), {"late", "late penalty"});
    out << csv_line(header);
    for (const Grade& grade : book.grades) {
        for (const Person& person : grade.student.people()) {
            Row row{person.name, person.id};
            for (const Mark& mark : grade.marks) row.push_back(mark.points ? points_text(*mark.points) : mark.outcome);
            row.push_back(grade.total ? points_text(*grade.total) : "");
            if (tells_lateness) row.insert(row.end(), {grade.lateness.in_words(), points_text(grade.penalty)});
            out << csv_line(row);
        }
    }
}

void write_grades_json(const Gradebook& book, std::ostream& out) {
    const std::string opening = analysis::dump(head_of(book));
    out << opening.substr(0, opening.rfind("\n}"));
    write_list("students", book.grades, [&](const Grade& grade) { return record_of(book, grade); }, out);
    write_list("attention", book.concerns, [](const Concern& concern) { return json_of(concern); }, out);
    out << "\n}\n";
}

void write_grades_junit(const Gradebook& book, std::ostream& out) {
    Tally all;
    for (const Grade& grade : book.grades) {
        for (const Mark& mark : grade.marks) all.add(mark.outcome);
    }
    out << fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n", escaped(book.title),
                       all.attributes());
    for (const Grade& grade : book.grades) {
        const std::string name = escaped(grade.student.label());
        std::string cases;
        if (grade.lateness.is_late)
            cases = fmt::format(
                "    <properties><property name=\"late\" value=\"{}\"/><property name=\"late_penalty\" "
                "value=\"{}\"/></properties>\n",
                grade.lateness.in_words(), points_text(grade.penalty));
        Tally own;
        for (std::size_t index = 0; index < book.columns.size(); ++index) {
            const Mark& mark = grade.marks[index];
            cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n", name,
                                 escaped(book.columns[index].exercise.id));
            if (mark.points) {
                cases += fmt::format(
                    "      <properties><property name=\"points\" value=\"{}\"/><property name=\"max_points\" "
                    "value=\"{}\"/></properties>\n",
                    points_text(*mark.points), points_text(book.columns[index].scale.points));
            }
            if (const std::string element = own.add(mark.outcome); !element.empty())
                cases +=
                    fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", element, mark.outcome, escaped(mark.summary));
            cases += "    </testcase>\n";
        }
        out << fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", name, own.attributes(), cases);
    }
    out << "</testsuites>\n";
}

void write_canvas_csv(const Gradebook& book, std::ostream& out) {
    const double most = book.canvas.points.value_or(book.most_points());
    out << csv_line({"Student", "ID", "SIS User ID", "SIS Login ID", "Section",
                     book.canvas.header.empty() ? canvas_title(book.title) : book.canvas.header})
        << csv_line({"Points Possible", "", "", "", "", points_text(most)});
    for (const Grade& grade : book.grades) {
        const Student& student = grade.student;
        if (!grade.total || student.stays_out_of_uploads || student.is_anonymous()) continue;
        for (const Person& person : student.people()) {
            const bool has_key = !person.canvas_id.empty() || !person.login.empty();
            out << csv_line({has_key ? person.name : person.name + " " + person.id, person.canvas_id, "", person.login,
                             "", points_text(*grade.total / book.most_points() * most)});
        }
    }
}

void write_attention(const Gradebook& book, std::ostream& out) {
    bool is_first = true;
    const auto add = [&](const std::string& heading, const auto& concerns) {
        if (!concerns.empty()) out << (std::exchange(is_first, false) ? "" : "\n") << one_line(heading) << "\n";
        for (const Concern& concern : concerns)
            out << fmt::format("  [{}] {}: {}\n", concern.kind, one_line(concern.subject), one_line(concern.text));
    };
    add("The class", book.concerns);
    for (const Grade& grade : book.grades) add(grade.student.label(), grade.student.concerns);
    if (is_first) out << "Nothing needs a person.\n";
}

}  // namespace structlab::grading
