#include "viewer/layout/tokens.h"

#include <algorithm>
#include <set>

#include "analysis/source_text.h"

namespace structlab::viewer {
namespace {

using analysis::is_word_character;

Ink ink_of_token(std::string_view token) {
    static const std::set<std::string_view> keywords{
        "auto",  "bool",     "break",     "case",    "char",     "class",    "const",   "constexpr", "delete",
        "do",    "double",   "else",      "enum",    "explicit", "extern",   "float",   "for",       "if",
        "int",   "long",     "namespace", "new",     "nullptr",  "override", "private", "public",    "return",
        "short", "sizeof",   "static",    "struct",  "switch",   "template", "this",    "typedef",   "typename",
        "union", "unsigned", "using",     "virtual", "void",     "while"};
    if (token.starts_with("//") || token.starts_with("/*") || token.starts_with('#')) return Ink::faint;
    if (token.starts_with('"') || std::isdigit(static_cast<unsigned char>(token[0])) != 0) return Ink::literal;
    if (token.starts_with("cuda") || (token.starts_with("__") && token.ends_with("__"))) return Ink::device;
    return keywords.contains(token) ? Ink::keyword : Ink::text;
}

std::size_t token_length(std::string_view rest) {
    if (rest.starts_with("//") || rest.starts_with("#include")) return rest.size();
    if (rest.starts_with("/*")) return std::min(rest.find("*/"), rest.size() - 2) + 2;
    if (rest.starts_with('"')) return std::min(rest.find('"', 1), rest.size() - 1) + 1;
    const bool word = is_word_character(rest[0]);
    std::size_t length = 1;
    while (length < rest.size() && is_word_character(rest[length]) == word && rest[length] != '"' &&
           rest[length] != '/')
        ++length;
    return length;
}

std::string with_spaces(std::string_view line) {
    std::string text;
    for (const char character : line)
        text += character == '\t' ? std::string(4 - text.size() % 4, ' ') : std::string(1, character);
    return text;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view line) {
    const std::string text = with_spaces(line);
    std::vector<Token> tokens;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view token = rest.substr(0, token_length(rest));
        const Ink ink = ink_of_token(token);
        if (tokens.empty() || tokens.back().ink != ink) tokens.push_back({{}, ink});
        tokens.back().text += token;
        rest.remove_prefix(token.size());
    }
    return tokens;
}

}  // namespace structlab::viewer
