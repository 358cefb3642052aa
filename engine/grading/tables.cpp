#include "grading/tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/report_json.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

using Json = nlohmann::ordered_json;

constexpr int grades_version = 1;

Json number_or_null(std::optional<double> points) { return points ? Json(*points) : Json(); }

Json json_of(const std::vector<Concern>& concerns) {
    Json list = Json::array();
    for (const Concern& concern : concerns)
        list.push_back({{"kind", concern.kind}, {"subject", concern.subject}, {"text", concern.text}});
    return list;
}

Json json_of(const Gradebook& book, const Grade& grade) {
    Json exercises = Json::object();
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const std::string& id = book.columns[index].exercise.id;
        const Mark& mark = grade.marks[index];
        exercises[id] = {{"outcome", mark.outcome},
                         {"points", number_or_null(mark.points)},
                         {"file", grade.student.answers.contains(id) ? grade.student.answers.at(id).file : ""},
                         {"passed", mark.passed},
                         {"mistake", mark.mistake},
                         {"summary", mark.summary}};
    }
    return {{"student", grade.student.name},
            {"id", grade.student.id},
            {"late", grade.student.is_late},
            {"total", number_or_null(grade.total)},
            {"feedback", "feedback/" + grade.page},
            {"exercises", std::move(exercises)},
            {"attention", json_of(grade.student.concerns)}};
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
        ++(outcome == "unsupported" ? skipped : outcome == "grader-fault" ? errors : failures);
        return outcome == "unsupported" ? "skipped" : outcome == "grader-fault" ? "error" : "failure";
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

}  // namespace

std::string grades_csv(const Gradebook& book) {
    Row header{"student", "id"};
    for (const Column& column : book.columns) header.push_back(column.exercise.id);
    header.emplace_back("total");
    std::string text = csv_line(header);
    for (const Grade& grade : book.grades) {
        Row row{grade.student.name, grade.student.id};
        for (const Mark& mark : grade.marks) row.push_back(mark.points ? points_text(*mark.points) : mark.outcome);
        row.push_back(grade.total ? points_text(*grade.total) : "");
        text += csv_line(row);
    }
    return text;
}

std::string grades_json(const Gradebook& book) {
    Json exercises = Json::array();
    for (const Column& column : book.columns) {
        Json criteria = Json::array();
        for (const course::Criterion& criterion : column.criteria)
            criteria.push_back({{"name", criterion.name}, {"points", column.worth_of(criterion)}});
        exercises.push_back({{"id", column.exercise.id},
                             {"title", column.exercise.title},
                             {"max_points", column.points},
                             {"criteria", std::move(criteria)}});
    }
    Json students = Json::array();
    for (const Grade& grade : book.grades) students.push_back(json_of(book, grade));
    return analysis::dump({{"version", grades_version},
                           {"title", book.title},
                           {"seed", book.seed},
                           {"max_points", book.most_points()},
                           {"exercises", std::move(exercises)},
                           {"students", std::move(students)},
                           {"attention", json_of(book.concerns)}});
}

std::string grades_junit(const Gradebook& book) {
    std::string suites;
    Tally all;
    for (const Grade& grade : book.grades) {
        const Student& student = grade.student;
        const std::string name =
            escaped(student.id == student.name ? student.name : fmt::format("{} ({})", student.name, student.id));
        std::string cases;
        Tally own;
        for (std::size_t index = 0; index < book.columns.size(); ++index) {
            const Mark& mark = grade.marks[index];
            cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n", name,
                                 escaped(book.columns[index].exercise.id));
            if (mark.points) {
                cases += fmt::format(
                    "      <properties><property name=\"points\" value=\"{}\"/><property name=\"max_points\" "
                    "value=\"{}\"/></properties>\n",
                    points_text(*mark.points), points_text(book.columns[index].points));
            }
            all.add(mark.outcome);
            if (const std::string element = own.add(mark.outcome); !element.empty())
                cases +=
                    fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", element, mark.outcome, escaped(mark.summary));
            cases += "    </testcase>\n";
        }
        suites += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", name, own.attributes(), cases);
    }
    return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n{}</testsuites>\n",
                       escaped(book.title), all.attributes(), suites);
}

std::string canvas_csv(const Gradebook& book) {
    std::string text = csv_line({"Student", "ID", "SIS User ID", "SIS Login ID", "Section", canvas_title(book.title)}) +
                       csv_line({"Points Possible", "", "", "", "", points_text(book.most_points())});
    for (const Grade& grade : book.grades) {
        const Student& student = grade.student;
        if (!grade.total) continue;
        // Moodle's participant id, or an anonymous one, could be some other student's user id. A folder's name is
        // offered as a login.
        const bool has_user_id = student.layout == Layout::canvas && student.name != "anon";
        text +=
            csv_line({has_user_id || student.layout == Layout::folders ? student.name : student.name + " " + student.id,
                      has_user_id ? student.id : "", "", student.layout == Layout::folders ? student.id : "", "",
                      points_text(*grade.total)});
    }
    return text;
}

std::string attention_text(const Gradebook& book) {
    std::string text;
    const auto add = [&](const std::string& heading, const std::vector<Concern>& concerns) {
        if (!concerns.empty()) text += (text.empty() ? "" : "\n") + one_line(heading) + "\n";
        for (const Concern& concern : concerns)
            text += fmt::format("  [{}] {}: {}\n", concern.kind, one_line(concern.subject), one_line(concern.text));
    };
    add("The class", book.concerns);
    for (const Grade& grade : book.grades) {
        const Student& student = grade.student;
        add(student.id == student.name ? student.name : fmt::format("{} ({})", student.name, student.id),
            student.concerns);
    }
    return text.empty() ? "Nothing needs a person.\n" : text;
}

}  // namespace structlab::grading
