#include "analysis/source/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace structlab::analysis {
namespace {

constexpr auto long_marks = std::to_array<std::string_view>({"<<<", ">>>", "<<=", ">>=", "...", "->", "::", "++", "--",
                                                             "&&",  "||",  "==",  "!=",  "<=",  ">=", "<<", ">>", "+=",
                                                             "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "##"});

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_in_word(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') || is_digit(character) || character == '_' || byte >= 0x80;
}

std::size_t past(std::string_view rest, std::string_view closing, std::size_t from) {
    const std::size_t found = rest.find(closing, from);
    return found == std::string_view::npos ? rest.size() : found + closing.size();
}

// One that is not closed ends with its line.
std::size_t quoted_length(std::string_view rest) {
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n')
        length += rest[length] == '\\' ? 2 : 1;
    return length < rest.size() && rest[length] == rest[0] ? length + 1 : std::min(length, rest.size());
}

std::size_t number_length(std::string_view rest) {
    const std::string_view exponents = rest.starts_with("0x") || rest.starts_with("0X") ? "pP" : "eE";
    std::size_t length = 1;
    for (; length < rest.size(); ++length) {
        const char next = rest[length];
        const bool is_sign = (next == '+' || next == '-') && exponents.find(rest[length - 1]) != std::string_view::npos;
        const bool is_separator = next == '\'' && length + 1 < rest.size() && is_in_word(rest[length + 1]);
        if (!is_in_word(next) && next != '.' && !is_sign && !is_separator) break;
    }
    return length;
}

std::pair<TokenKind, std::size_t> next_token(std::string_view rest) {
    constexpr std::size_t longest_raw_opening = 19;
    if (rest.starts_with("//")) return {TokenKind::comment, std::min(rest.find('\n'), rest.size())};
    if (rest.starts_with("/*")) return {TokenKind::comment, past(rest, "*/", 2)};
    if (rest.starts_with("R\"")) {
        if (const std::size_t open = rest.substr(0, longest_raw_opening).find('('); open != std::string_view::npos)
            return {TokenKind::quoted, past(rest, ")" + std::string(rest.substr(2, open - 2)) + "\"", open)};
    }
    if (rest[0] == '"' || rest[0] == '\'') return {TokenKind::quoted, quoted_length(rest)};
    if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
        return {TokenKind::number, number_length(rest)};
    if (is_in_word(rest[0])) return {TokenKind::word, std::ranges::find_if_not(rest, is_in_word) - rest.begin()};
    const auto* mark = std::ranges::find_if(
        long_marks, [&](std::string_view each) { return each[0] == rest[0] && rest.starts_with(each); });
    return {TokenKind::mark, mark != long_marks.end() ? mark->size() : 1};
}

}  // namespace

std::vector<Token> tokenise(std::string_view text) {
    std::vector<Token> tokens;
    tokens.reserve(text.size() / 4);
    std::uint32_t line = 1;
    std::size_t line_start = 0;
    bool in_directive = false;
    bool at_line_start = true;
    for (std::size_t at = 0; at < text.size();) {
        if (text[at] == ' ') {
            ++at;
            continue;
        }
        const std::string_view rest = text.substr(at);
        std::size_t length = 1;
        if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
            length = rest.find('\n') + 1;
        } else if (rest[0] == '\n') {
            in_directive = false;
            at_line_start = true;
        } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
            TokenKind kind{};
            std::tie(kind, length) = next_token(rest);
            const bool starts_directive = at_line_start && rest[0] == '#';
            in_directive |= starts_directive;
            at_line_start &= kind == TokenKind::comment;
            tokens.push_back({rest.substr(0, length), line, static_cast<std::uint32_t>(at - line_start + 1), kind,
                              in_directive, starts_directive});
        }
        for (const std::size_t end = at + length; at < end; ++at) {
            if (text[at] != '\n') continue;
            ++line;
            line_start = at + 1;
        }
    }
    return tokens;
}

std::vector<std::string_view> words_in(std::string_view text) {
    std::vector<std::string_view> words;
    for (const Token& token : tokenise(text)) {
        if (token.is_word()) words.push_back(token.text);
    }
    return words;
}

}  // namespace structlab::analysis
