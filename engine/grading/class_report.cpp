// The instructor's pages: how the class did, and what to teach again.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "analysis/source/tokens.h"
#include "grading/html.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

constexpr std::array outcomes{"pass",    "wrong",       "compile-error", "limit",
                              "missing", "unsupported", "undecided",     "grader-fault"};
constexpr std::size_t most_pictures = 8;
constexpr std::size_t most_items_open = 10;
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
    return fmt::format("<div class=\"label\">{}</div><div class=\"bar\">{}</div><div class=\"number\">{}</div>\n",
                       label, segments, figure);
}

std::string tiles(const Gradebook& book, const Statistics& statistics, bool is_projected) {
    const auto tile = [](const std::string& figure, const char* label) {
        return fmt::format("<section><b>{}</b><span class=\"quiet\">{}</span></section>", figure, label);
    };
    const std::optional<double> median = statistics.median_total();
    return "<div class=\"tiles\">" + tile(std::to_string(statistics.students), "students") +
           tile(median ? score(median, book.most_points()) : "none", "median total") +
           tile(std::to_string(statistics.passed_everything), "passed everything") +
           (is_projected || statistics.late == 0 ? "" : tile(std::to_string(statistics.late), "late")) +
           (is_projected || statistics.absent == 0 ? ""
                                                   : tile(std::to_string(statistics.absent), "handed in nothing")) +
           (is_projected
                ? ""
                : tile(statistics.concerns == 0 ? "0"
                                                : fmt::format("<a href=\"#attention\">{}</a>", statistics.concerns),
                       "things need a person")) +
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
        "<section id=\"rates\"><h2>Pass rates</h2><div class=\"bars\">\n{}</div><p>{}</p>\n<details><summary>By "
        "criterion, among "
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
                        fmt::format("<u>–{}</u>", band == bands - 1 ? 100 : band * 10 + 9));
    }
    return "<section><h2>Students by percentage of the points</h2><div class=\"columns\">\n" + columns +
           "</div></section>\n";
}

// The name has no character that means anything in an address.
std::string link_to(const std::string& page, const std::string& name, const std::string& fragment = "") {
    return page.empty() ? escaped(name)
                        : fmt::format("<a href=\"feedback/{}{}\">{}</a>", page, fragment, escaped(name));
}

// Authors sign their work in comments.
std::string without_comments(const std::string& source) {
    std::string code;
    const char* from = source.data();
    for (const analysis::Token& token : analysis::tokenise(source)) {
        if (token.kind != analysis::TokenKind::comment) continue;
        code.append(from, token.text.begin());
        from = token.text.data() + token.text.size();
    }
    return code.append(from, source.data() + source.size());
}

// It comes from the exercise where the mistake was made most, and does not name its author.
std::string example_of(const CommonMistake& common, bool has_picture, const course::Course& course,
                       const Store& store) {
    const Mark& mark = std::ranges::max_element(common.by_column, {}, [](const auto& entry) {
                           return entry.second.students;
                       })->second.example;
    const Result result = result_of(mark, store);
    const Mistake* cause = mark.misconceptions.front().key == common.misconception.key ? result.root_cause() : nullptr;
    Mistake example = cause != nullptr ? *cause : Mistake{.cause = {.text = mark.summary}};
    const auto lost = std::ranges::find_if(result.criteria, [&](const course::Criterion& criterion) {
        return !criterion.earns() && criterion.key == common.misconception.key;
    });
    if (lost != result.criteria.end()) {
        if (result.has_run() || cause == nullptr) example.cause = {lost->file, lost->line, lost->detail, lost->source};
        example.fix = lost->next_step;
    }
    example.cause.source = without_comments(example.cause.source);
    return labelled("For example", example.cause.text) + excerpt(example.cause) +
           (has_picture && mark.misconceptions.front().key == common.misconception.key ? picture_of(result) : "") +
           labelled("Fix", example.fix) + lesson_named("Teach again", example.lesson, course);
}

// Links to their feedback, under the misconception's key and a NUL.
Shelf<std::string> students_by_mistake(const Gradebook& book) {
    Shelf<std::string> links;
    for (const Grade& grade : book.grades) {
        std::set<std::string> made;
        for (std::size_t index = 0; index < grade.marks.size(); ++index) {
            for (const Misconception& each : grade.marks[index].misconceptions) {
                if (!made.insert(each.key).second) continue;
                links.put(each.key + '\0' + sortable(links.size()),
                          link_to(grade.page, grade.student.name, fmt::format("#exercise-{}", index + 1)));
            }
        }
    }
    return links;
}

void open_list(std::size_t count, const char* noun, const char* style, std::ostream& out) {
    out << fmt::format("<details{}><summary>{}</summary><ul class=\"{}\">\n", count <= most_items_open ? " open" : "",
                       counted(count, noun), style);
}

constexpr const char* list_end = "</ul></details>\n";

void write_mistakes(const Graded& graded, const Shelf<std::string>& links, const course::Course& course,
                    const Store& store, std::ostream& out) {
    const std::vector<CommonMistake>& mistakes = graded.statistics.mistakes;
    if (mistakes.empty()) return;
    out << "<section id=\"mistakes\"><h2>The mistakes, commonest first</h2><div class=\"bars\">\n";
    for (std::size_t number = 0; const CommonMistake& common : mistakes) {
        out << bar_row(fmt::format("<a href=\"#mistake-{}\">{}</a>", ++number, escaped(common.misconception.title)),
                       segment(common.by_column.begin()->second.example.outcome.c_str(), common.students,
                               graded.book.grades.size()),
                       counted(common.students, "student"));
    }
    out << "</div>\n";
    for (std::size_t number = 0; const CommonMistake& common : mistakes) {
        std::vector<std::string> places;
        places.reserve(common.by_column.size());
        for (const auto& [column, place] : common.by_column)
            places.push_back(
                fmt::format("{} ({})", escaped(graded.book.columns[column].exercise.title), place.students));
        out << fmt::format("<article class=\"{}\" id=\"mistake-{}\"><h3>{}</h3><p class=\"quiet\">In {}</p>\n",
                           common.by_column.begin()->second.example.outcome, ++number,
                           escaped(common.misconception.title), fmt::join(places, ", "));
        if (!links.empty()) {
            open_list(common.students, "student", "names", out);
            for (const std::string& link : links.under(common.misconception.key + '\0'))
                out << "<li>" << link << "</li>\n";
            out << list_end;
        }
        out << example_of(common, number <= most_pictures, course, store) << "</article>\n";
    }
    out << "</section>\n";
}

void write_without_cause(const Statistics& statistics, const Shelf<std::string>& links, std::ostream& out) {
    if (statistics.without_cause == 0) return;
    out << "<section id=\"without-cause\"><h2>Wrong results with no cause found</h2><p class=\"quiet\">They break no "
           "rule, and could not be traced to a line. These students need not share a mistake.</p>";
    open_list(statistics.without_cause, "student", "names", out);
    for (const std::string& link : links.under(course::key_without_cause + std::string(1, '\0')))
        out << "<li>" << link << "</li>\n";
    out << list_end << "</section>\n";
}

void write_concerns(const Gradebook& book, const Statistics& statistics, std::ostream& out) {
    if (statistics.concerns == 0) return;
    out << "<section id=\"attention\"><h2>Needs a person</h2>";
    open_list(statistics.concerns, "item", "items", out);
    const auto add = [&](const std::string& who, const auto& concerns) {
        for (const Concern& concern : concerns) {
            out << fmt::format("<li>{} <small class=\"quiet\">{}</small> <code>{}</code><br>{}</li>\n", who,
                               concern.kind, escaped(concern.subject), escaped(concern.text));
        }
    };
    add("", book.concerns);
    for (const Grade& grade : book.grades) add(link_to(grade.page, grade.student.name), grade.student.concerns);
    out << list_end << "</section>\n";
}

void write_changed(const Shelf<Change>& changes, std::ostream& out) {
    out << "<section id=\"changes\"><h2>Changed since the last run</h2>";
    open_list(changes.size(), "grade", "items", out);
    for (const Change& change : changes) {
        out << "<li>" << link_to(change.page, change.student) << " <b>" << change.totals << "</b>";
        for (const std::string& reason : change.reasons) out << "<br>" << escaped(reason);
        out << "</li>\n";
    }
    out << list_end << "</section>\n";
}

void write_copied(const Shelf<Copy>& copies, std::ostream& out) {
    out << "<section id=\"copies\"><h2>Long answers that are the same</h2><p class=\"quiet\">They differ at most in "
           "comments and "
           "layout. No grade is changed for this.</p>";
    open_list(copies.size(), "answer", "items", out);
    std::size_t set = 0;
    for (const Copy& copy : copies) {
        out << (std::exchange(set, copy.set) != copy.set ? "<li>" + escaped(copy.heading()) + "<br>"
                                                         : std::string("; "))
            << link_to(copy.page, copy.student);
    }
    out << list_end << "</section>\n";
}

std::string student_row(const Grade& grade) {
    const Student& student = grade.student;
    std::string notes = student.id == student.name ? "" : student.id;
    if (student.is_absent) notes += " · nothing handed in";
    if (grade.lateness.is_late) notes += " · " + grade.lateness.in_words();
    if (grade.penalty > 0) notes += ", −" + points_text(grade.penalty);
    std::string row =
        fmt::format(R"(<tr><th scope="row">{} <small class="quiet">{}</small></th><td class="number"><b>{}</b>{}</td>)",
                    link_to(grade.page, student.name), escaped(notes), grade.total ? points_text(*grade.total) : "?",
                    grade.is_overridden ? "*" : "");
    for (const Mark& mark : grade.marks) {
        row += fmt::format(R"(<td class="number mark {}" title="{}">{}</td>)", mark.outcome, escaped(mark.summary),
                           mark.is_overridden || mark.outcome == "pass" || mark.outcome == "wrong"
                               ? points_text(*mark.points) + (mark.is_overridden ? "*" : "")
                               : "<small>" + outcome_words(mark.outcome) + "</small>");
    }
    return row + "</tr>\n";
}

void write_students(const Gradebook& book, std::ostream& out) {
    out << R"(<section id="students"><h2>Students</h2><div class="wide" tabindex="0" role="group" aria-label="Grades">)"
           R"(<table><thead><tr><th>Student</th><th class="number">Total</th>)";
    for (const Column& column : book.columns)
        out << "<th class=\"number\" style=\"white-space:normal\">" + escaped(column.exercise.id) + "</th>";
    out << "</tr></thead>\n";
    bool is_any_decided = false;
    for (const Grade& grade : book.grades) {
        out << student_row(grade);
        is_any_decided |= grade.is_decided();
    }
    out << "</table></div>" << (is_any_decided ? "<p class=\"quiet\">* Set by an override.</p>" : "") << "</section>\n";
}

std::string heading_of(const Gradebook& book, bool is_projected) {
    return page_start(book.title + ": class report", is_projected) +
           fmt::format("<h1>{}</h1><p class=\"quiet\">Class report on {}, for {} points{}</p>\n", escaped(book.title),
                       counted(book.columns.size(), "exercise"), points_text(book.most_points()),
                       book.late.due ? ", due " + moment_text(*book.late.due) : "");
}

}  // namespace

void write_class_report(const Graded& graded, const course::Course& course, const Store& store, std::ostream& out) {
    const Gradebook& book = graded.book;
    const bool has_changes = graded.changes && !graded.changes->empty();
    out << heading_of(book, false) << "<nav>" << (has_changes ? "<a href=\"#changes\">Changes</a>" : "")
        << (graded.statistics.mistakes.empty() ? "" : "<a href=\"#mistakes\">Mistakes</a>")
        << (graded.copies.empty() ? "" : "<a href=\"#copies\">Same answers</a>")
        << "<a href=\"#students\">Students</a><a href=\"projector.html\">Without names, for the projector</a></nav>\n"
        << tiles(book, graded.statistics, false);
    write_concerns(book, graded.statistics, out);
    if (has_changes) write_changed(*graded.changes, out);
    out << pass_rates(book, graded.statistics) << histogram(book, graded.statistics);
    const Shelf<std::string> links = students_by_mistake(book);
    write_mistakes(graded, links, course, store, out);
    write_without_cause(graded.statistics, links, out);
    if (!graded.copies.empty()) write_copied(graded.copies, out);
    write_students(book, out);
    out << page_end;
}

void write_projector_page(const Graded& graded, const course::Course& course, const Store& store, std::ostream& out) {
    out << heading_of(graded.book, true) << tiles(graded.book, graded.statistics, true)
        << pass_rates(graded.book, graded.statistics);
    write_mistakes(graded, {}, course, store, out);
    out << page_end;
}

}  // namespace structlab::grading
