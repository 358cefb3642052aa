// Users' text, made safe for a terminal, a page or a shell.
#pragma once

#include <string>
#include <string_view>

namespace structlab::analysis {

// Valid UTF-8, with no control character but tab and newline.
std::string printable(std::string_view text);
// For HTML and XML, as content or as an attribute's value.
std::string escaped(std::string_view text);
// As one word of a shell command.
std::string shell_word(const std::string& text);
// ASCII letters only.
std::string lower_case(std::string text);

}  // namespace structlab::analysis
