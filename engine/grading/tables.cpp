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

Json json_of(const Gradebook& book, const Grade& grade) {
    Json exercises = Json::object();
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const std::string& id = book.columns[index].exercise.id;
        const Mark& mark = grade.marks[index];
        exercises[id] = {{"outcome", mark.outcome},
                         {"points", mark.points},
                         {"file", grade.student.answers.contains(id) ? grade.student.answers.at(id).file : ""},
                         {"passed", mark.passed},
                         {"mistake", mark.mistake},
                         {"summary", mark.summary}};
    }
    Json attention = Json::array();
    for (const Concern& concern : grade.student.concerns) attention.push_back(json_of(concern));
    return {{"student", grade.student.name},        {"id", grade.student.id},
            {"late", grade.student.is_late},        {"total", grade.total},
            {"feedback", "feedback/" + grade.page}, {"exercises", std::move(exercises)},
            {"attention", std::move(attention)}};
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

std::string label_of(const Student& student) {
    return student.id == student.name ? student.name : fmt::format("{} ({})", student.name, student.id);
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

void write_grades_csv(const Gradebook& book, std::ostream& out) {
    Row header{"student", "id"};
    for (const Column& column : book.columns) header.push_back(column.exercise.id);
    header.emplace_back("total");
    out << csv_line(header);
    for (const Grade& grade : book.grades) {
        Row row{grade.student.name, grade.student.id};
        for (const Mark& mark : grade.marks) row.push_back(mark.points ? points_text(*mark.points) : mark.outcome);
        row.push_back(grade.total ? points_text(*grade.total) : "");
        out << csv_line(row);
    }
}

void write_grades_json(const Gradebook& book, std::ostream& out) {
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
    const std::string opening = analysis::dump({{"version", grades_version},
                                                {"title", book.title},
                                                {"seed", book.seed},
                                                {"max_points", book.most_points()},
                                                {"exercises", std::move(exercises)}});
    out << opening.substr(0, opening.rfind("\n}"));
    write_list("students", book.grades, [&](const Grade& grade) { return json_of(book, grade); }, out);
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
        const std::string name = escaped(label_of(grade.student));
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
    out << csv_line({"Student", "ID", "SIS User ID", "SIS Login ID", "Section", canvas_title(book.title)})
        << csv_line({"Points Possible", "", "", "", "", points_text(book.most_points())});
    for (const Grade& grade : book.grades) {
        const Student& student = grade.student;
        if (!grade.total) continue;
        // Moodle's participant id, or an anonymous one, could be some other student's user id. A folder's name is
        // offered as a login.
        const bool has_user_id = student.layout == Layout::canvas && student.name != "anon";
        out << csv_line(
            {has_user_id || student.layout == Layout::folders ? student.name : student.name + " " + student.id,
             has_user_id ? student.id : "", "", student.layout == Layout::folders ? student.id : "", "",
             points_text(*grade.total)});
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
    for (const Grade& grade : book.grades) add(label_of(grade.student), grade.student.concerns);
    if (is_first) out << "Nothing needs a person.\n";
}

}  // namespace structlab::grading
