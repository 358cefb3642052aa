// The instructor's page: how the class did, and what to teach again.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "grading/html.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

constexpr std::array outcomes{"pass", "wrong", "compile-error", "limit", "missing", "unsupported", "grader-fault"};
constexpr std::size_t mistakes_shown = 8;
constexpr std::size_t most_concerns_open = 10;
constexpr int bands = 10;

double percent(std::size_t part, std::size_t whole) {
    return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string segment(const char* outcome, std::size_t count, std::size_t whole) {
    if (count == 0) return "";
    return fmt::format(R"(<span class="{}" style="width:{:.2f}%" title="{}: {}">{}</span>)", outcome,
                       percent(count, whole), outcome_words(outcome), count,
                       percent(count, whole) >= 4 ? std::to_string(count) : "");
}

std::string bar_row(const std::string& label, const std::string& segments, const std::string& figure) {
    return fmt::format("<div>{}</div><div class=\"bar\">{}</div><div class=\"number\">{}</div>\n", label, segments,
                       figure);
}

std::string tiles(const Gradebook& book, const Statistics& statistics) {
    const auto tile = [](const std::string& figure, const char* label) {
        return fmt::format("<section><b>{}</b><span class=\"quiet\">{}</span></section>", figure, label);
    };
    const std::optional<double> median = statistics.median_total();
    return "<div class=\"tiles\">" + tile(std::to_string(statistics.students), "students") +
           tile(median ? score(median, book.most_points()) : "none", "median total") +
           tile(std::to_string(statistics.passed_everything), "passed everything") +
           tile(statistics.concerns == 0 ? "0" : fmt::format("<a href=\"#attention\">{}</a>", statistics.concerns),
                "things need a person") +
           "</div>\n";
}

std::string pass_rates(const Gradebook& book, const Statistics& statistics) {
    std::string rows;
    std::string criteria;
    std::set<std::string> seen;
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const Column& column = book.columns[index];
        const ExerciseCounts& counts = statistics.exercises[index];
        for (const auto& [outcome, count] : counts.by_outcome) seen.insert(outcome);
        std::string segments;
        for (const char* outcome : outcomes) segments += segment(outcome, counts.with(outcome), book.grades.size());
        rows += bar_row(fmt::format("{} <small class=\"quiet\">{}</small>", escaped(column.exercise.title),
                                    escaped(column.exercise.id)),
                        segments, fmt::format("{:.0f}% passed", percent(counts.with("pass"), book.grades.size())));
        const std::size_t ran = counts.with("pass") + counts.with("wrong");
        criteria += "<b style=\"grid-column:1/-1\">" + escaped(column.exercise.title) + "</b>\n";
        for (std::size_t each = 0; each < counts.met.size(); ++each)
            criteria += bar_row(escaped(column.criteria[each].name), segment("pass", counts.met[each], ran),
                                fmt::format("{} of {}", counts.met[each], ran));
    }
    std::string legend;
    for (const char* outcome : outcomes) legend += seen.contains(outcome) ? badge(outcome) + " " : "";
    return fmt::format(
        "<section><h2>Pass rates</h2><div class=\"bars\">\n{}</div><p>{}</p>\n<details><summary>By criterion, among "
        "the "
        "answers that ran</summary><div class=\"bars\">\n{}</div></details></section>\n",
        rows, legend, criteria);
}

std::string histogram(const Gradebook& book, const Statistics& statistics) {
    std::array<std::size_t, bands> counts{};
    for (const auto& [total, holders] : statistics.by_total)
        counts[std::min(static_cast<int>(total * bands / book.most_points() + 1e-9), bands - 1)] += holders;
    std::string columns;
    for (int band = 0; band < bands; ++band) {
        columns +=
            fmt::format("<div>{}<span style=\"height:{:.0f}px\"></span><small class=\"quiet\">{}{}</small></div>\n",
                        counts[band] == 0 ? "" : std::to_string(counts[band]),
                        1.2 * percent(counts[band], std::ranges::max(counts)), band * 10,
                        fmt::format("–{}", band == bands - 1 ? 100 : band * 10 + 9));
    }
    return "<section><h2>Students by percentage of the points</h2><div class=\"columns\">\n" + columns +
           "</div></section>\n";
}

// "host-pointer-in-kernel" becomes "Host pointer in kernel".
std::string in_words(std::string code) {
    if (code == "limit") return outcome_words(code);
    std::ranges::replace(code, '-', ' ');
    code[0] = static_cast<char>(std::toupper(code[0]));
    return code;
}

// The example comes from the exercise where the mistake was made most, and does not name its author.
std::string mistakes(const Gradebook& book, const Statistics& statistics, const course::Course& course,
                     const Store& store) {
    std::string rows;
    std::string examples;
    int number = 0;
    for (const CommonMistake& common : statistics.mistakes | std::views::take(mistakes_shown)) {
        const CommonMistake::Place& most = std::ranges::max_element(common.by_column, {}, [](const auto& entry) {
                                               return entry.second.students;
                                           })->second;
        const Result result = result_of(most.example, store);
        const Mistake* cause = result.root_cause();
        const Mistake example = cause != nullptr ? *cause : Mistake{.cause = {.text = most.summary}};
        const course::Lesson* lesson = course.find_lesson(example.lesson);
        const std::string name = escaped(cause == nullptr ? "Not met: " + common.name : in_words(common.name));
        rows += bar_row(fmt::format("<a href=\"#mistake-{}\">{}</a>", ++number, name),
                        segment(result.outcome.c_str(), common.students, book.grades.size()),
                        counted(common.students, "student"));
        std::vector<std::string> places;
        places.reserve(common.by_column.size());
        for (const auto& [column, place] : common.by_column)
            places.push_back(fmt::format("{} ({})", escaped(book.columns[column].exercise.title), place.students));
        examples += fmt::format(
            "<article class=\"{}\" id=\"mistake-{}\"><h3>{}</h3><p class=\"quiet\">{}, in {}</p>\n<p>For example: "
            "{}</p>{}{}",
            result.outcome, number, name, counted(common.students, "student"), fmt::join(places, ", "),
            escaped(example.cause.text), excerpt(example.cause), cause != nullptr ? picture_of(result) : "");
        if (!example.fix.empty()) examples += "<p><b>Fix:</b> " + escaped(example.fix) + "</p>\n";
        if (lesson != nullptr)
            examples += fmt::format("<p><b>Teach again:</b> {} (<code>structlab view {}</code>)</p>\n",
                                    escaped(lesson->title), escaped(lesson->id));
        examples += "</article>\n";
    }
    if (rows.empty()) return "";
    return "<section><h2>The commonest mistakes</h2><p class=\"quiet\">Each answer counts once, for its root "
           "cause.</p><div class=\"bars\">\n" +
           rows + "</div>\n" + examples + "</section>\n";
}

// The name has no character that means anything in an address.
std::string link_to(const Grade& grade) {
    return fmt::format("<a href=\"feedback/{}\">{}</a>", grade.page, escaped(grade.student.name));
}

void write_concerns(const Gradebook& book, const Statistics& statistics, std::ostream& out) {
    if (statistics.concerns == 0) return;
    out << fmt::format(
        "<section id=\"attention\"><h2>Needs a person</h2><details{}><summary>{}</summary><div "
        "class=\"wide\"><table>\n",
        statistics.concerns <= most_concerns_open ? " open" : "", counted(statistics.concerns, "item"));
    const auto add = [&](const std::string& who, const auto& concerns) {
        for (const Concern& concern : concerns) {
            out << fmt::format(
                "<tr><td>{}</td><td style=\"white-space:nowrap\">{}</td><td "
                "style=\"overflow-wrap:anywhere\"><code>{}</code><br>{}</td></tr>\n",
                who, concern.kind, escaped(concern.subject), escaped(concern.text));
        }
    };
    for (const Grade& grade : book.grades) add(link_to(grade), grade.student.concerns);
    add("", book.concerns);
    out << "</table></div></details></section>\n";
}

void write_students(const Gradebook& book, std::ostream& out) {
    out << "<section><h2>Students</h2><div class=\"wide\"><table><thead><tr><th style=\"min-width:14rem\">Student</th>";
    for (const Column& column : book.columns)
        out << "<th class=\"number\" style=\"white-space:normal\">" + escaped(column.exercise.id) + "</th>";
    out << "<th class=\"number\">Total</th></tr></thead>\n";
    for (const Grade& grade : book.grades) {
        const Student& student = grade.student;
        out << fmt::format("<tr><td>{} <small class=\"quiet\">{}{}</small></td>", link_to(grade),
                           student.id == student.name ? "" : escaped(student.id), student.is_late ? " late" : "");
        for (const Mark& mark : grade.marks) {
            out << fmt::format(R"(<td class="number mark {}" title="{}">{}</td>)", mark.outcome, escaped(mark.summary),
                               mark.outcome == "pass" || mark.outcome == "wrong"
                                   ? points_text(*mark.points)
                                   : "<small>" + outcome_words(mark.outcome) + "</small>");
        }
        out << fmt::format("<td class=\"number\"><b>{}</b></td></tr>\n", grade.total ? points_text(*grade.total) : "?");
    }
    out << "</table></div></section>\n";
}

}  // namespace

void write_class_report(const Gradebook& book, const Statistics& statistics, const course::Course& course,
                        const Store& store, std::ostream& out) {
    out << page_start(book.title + ": class report")
        << fmt::format("<h1>{}</h1><p class=\"quiet\">Class report on {}, for {} points</p>\n", escaped(book.title),
                       counted(book.columns.size(), "exercise"), points_text(book.most_points()))
        << tiles(book, statistics);
    write_concerns(book, statistics, out);
    out << pass_rates(book, statistics) << histogram(book, statistics) << mistakes(book, statistics, course, store);
    write_students(book, out);
    out << page_end;
}

}  // namespace structlab::grading
