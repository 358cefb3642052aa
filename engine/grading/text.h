// Strangers' text, made safe for a page, a spreadsheet, a file name or a shell; and CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace structlab::grading {

using Row = std::vector<std::string>;

// Valid UTF-8, with no control character but tab and newline.
std::string printable(std::string_view text);
std::string one_line(std::string_view text);
// For HTML and XML, as content or as an attribute's value.
std::string escaped(std::string_view text);
// Letters, digits and hyphens, and short enough for any file system. It may be empty.
std::string file_name_from(std::string_view text);
std::string shell_quoted(std::string_view text);
// ASCII letters only.
std::string lower_case(std::string text);
bool is_digits(std::string_view text);
// With at most two decimals, and none that are not needed.
std::string points_text(double points);
// "1 student", "2 students".
std::string counted(std::size_t count, std::string_view noun);

// With its newline. A cell that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_line(const Row& row);
// Lines must end in LF. Throws toolchain::Error, which names the line, for a quotation that is never closed.
std::vector<Row> parse_csv(std::string_view text, char separator);

}  // namespace structlab::grading
