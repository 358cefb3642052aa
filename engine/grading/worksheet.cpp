#include "grading/worksheet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace structlab::grading {
namespace {

using toolchain::Error;

constexpr std::uintmax_t largest_worksheet = 64 << 20;
constexpr std::size_t fewest_columns = 4;

std::string trimmed(const std::string& cell) {
    const std::size_t first = cell.find_first_not_of(" \t");
    return first == std::string::npos ? "" : cell.substr(first, cell.find_last_not_of(" \t") + 1 - first);
}

// The 123 of "Participant 123", in any language; empty for any other text.
std::string participant_in(const std::string& cell) {
    const std::string text = trimmed(cell);
    const std::size_t first = text.find_first_of("0123456789");
    return first != 0 && first != std::string::npos && is_digits(text.substr(first)) ? text.substr(first) : "";
}

std::optional<double> number_in(const std::string& cell) {
    std::string text = trimmed(cell);
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(value) ? std::optional(value)
                                                                                            : std::nullopt;
}

std::size_t filled_cells(const Row& row) {
    return std::ranges::count_if(row, [](const std::string& cell) { return !trimmed(cell).empty(); });
}

// The separator is the one that gives most rows of a worksheet's width.
std::vector<Row> rows_of(const std::string& text) {
    std::vector<Row> best;
    std::optional<Error> failure;
    for (const char separator : {',', ';', '\t'}) {
        try {
            std::vector<Row> rows = parse_csv(text, separator);
            std::erase_if(rows, [](const Row& row) { return filled_cells(row) < 2 || row.size() < fewest_columns; });
            if (rows.size() > best.size()) best = std::move(rows);
        } catch (const Error& error) {
            failure = error;
        }
    }
    if (best.size() < 2) throw failure.value_or(Error("it has no header with rows of participants under it"));
    if (failure && best.front().size() != best.back().size()) throw Error(*failure);
    return best;
}

}  // namespace

Worksheet::Worksheet(const std::filesystem::path& file, const std::string& grade_column) {
    if (std::error_code error; std::filesystem::file_size(file, error) > largest_worksheet && !error)
        throw Error(file.string() + " is larger than the limit of 64 MiB for a worksheet");
    const std::string text = toolchain::with_plain_lines(toolchain::read_file(file));
    try {
        if (text.find('\0') != std::string::npos || (printable(text).find("\xEF\xBF\xBD") != std::string::npos &&
                                                     text.find("\xEF\xBF\xBD") == std::string::npos))
            throw Error("it is not UTF-8 text. Save it as \"CSV UTF-8\", or download it again");
        find_participants(text);
        find_grades(grade_column);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot use {} as a Moodle grading worksheet: {}", file.string(), error.what()));
    }
}

void Worksheet::find_participants(const std::string& text) {
    const std::vector<Row> rows = rows_of(text);
    std::size_t most = 0;
    for (std::size_t column = 0; column < rows.front().size(); ++column) {
        const std::size_t count = std::ranges::count_if(
            rows, [&](const Row& row) { return column < row.size() && !participant_in(row[column]).empty(); });
        // Moodle puts it first; a column further right must do clearly better.
        if (count > most + most / 2) std::tie(identifier_, most) = std::pair(column, count);
    }
    const auto is_participant = [&](const Row& row) {
        return identifier_ < row.size() && !participant_in(row[identifier_]).empty();
    };
    const auto first = std::ranges::find_if(rows, is_participant);
    if (first == rows.end()) throw Error("no column has identifiers such as \"Participant 123\"");
    if (first == rows.begin()) throw Error("its row of headers is missing");
    header_ = *(first - 1);
    while (trimmed(header_.back()).empty()) header_.pop_back();
    for (auto next = first; next != rows.end(); ++next) {
        if (!is_participant(*next)) continue;
        if (next->size() > header_.size() && filled_cells({next->begin() + header_.size(), next->end()}) > 0)
            throw Error(fmt::format("the row of {} has more cells than the header", one_line((*next)[identifier_])));
        rows_.push_back(*next);
        rows_.back().resize(header_.size());
    }
    if (identifier_ >= header_.size()) throw Error("its column of identifiers has no header");
}

// The maximum grade, the same number in every row, always follows the grade.
void Worksheet::find_grades(const std::string& grade_column) {
    const auto is_maximum = [&](std::size_t column) {
        return column < header_.size() && number_in(rows_[0][column]).value_or(0) > 0 &&
               std::ranges::all_of(
                   rows_, [&](const Row& row) { return number_in(row[column]) == number_in(rows_[0][column]); });
    };
    const auto headed = [&](const std::string& name) -> std::size_t {
        return std::ranges::find(header_, lower_case(name),
                                 [](const std::string& cell) { return lower_case(trimmed(cell)); }) -
               header_.begin();
    };
    grade_ = headed(grade_column.empty() ? "grade" : grade_column);
    std::vector<std::size_t> candidates;
    for (std::size_t column = 0; column < header_.size(); ++column) {
        const auto holds_grade = [&](const Row& row) { return trimmed(row[column]).empty() || number_in(row[column]); };
        if (is_maximum(column + 1) && std::ranges::all_of(rows_, holds_grade)) candidates.push_back(column);
    }
    if (grade_ == header_.size() && grade_column.empty() && candidates.size() == 1) grade_ = candidates.front();
    if (grade_ == header_.size()) {
        throw Error(one_line(fmt::format(
            "{}. Name it with --grade-column. The headers are: {}",
            grade_column.empty() ? "the column for the grade cannot be told" : "no column is headed " + grade_column,
            fmt::join(header_, " | "))));
    }
    const std::size_t maximum = headed("maximum grade") < header_.size() ? headed("maximum grade") : grade_ + 1;
    if (maximum == header_.size()) throw Error("it has no column for the maximum grade");
    maximum_ = number_in(rows_[0][maximum]).value_or(0);
    for (const Row& row : rows_) {
        if (maximum_ > 0 && number_in(row[maximum]) == maximum_) continue;
        throw Error(one_line(fmt::format(
            "{} has '{}' under {}. The maximum grade must be one number for all, so grade in points, not on a scale",
            row[identifier_], row[maximum], header_[maximum])));
    }
}

std::string Worksheet::filled(Gradebook& book) const {
    std::map<std::string, Grade*> by_id;
    for (Grade& grade : book.grades) {
        if (grade.student.layout != Layout::canvas) by_id[grade.student.id] = &grade;
    }
    std::map<std::string, Grade*> unmatched = by_id;
    std::string text = csv_line(header_);
    for (Row row : rows_) {
        const std::string id = participant_in(row[identifier_]);
        unmatched.erase(id);
        if (!by_id.contains(id)) {
            book.concerns.push_back({"worksheet", row[identifier_],
                                     "Nothing was handed in under this number; the grade is left as it was."});
        } else if (const std::optional<double> total = by_id.at(id)->total) {
            row[grade_] = points_text(*total / book.most_points() * maximum_);
        }
        text += csv_line(row);
    }
    for (Grade& grade : book.grades) {
        if (grade.student.layout == Layout::canvas || unmatched.contains(grade.student.id))
            grade.student.concerns.push_back(
                {"worksheet", grade.student.id, "The worksheet has no participant with this number."});
    }
    return text;
}

}  // namespace structlab::grading
