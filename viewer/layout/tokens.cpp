#include "viewer/layout/tokens.h"

#include <algorithm>
#include <set>

#include "analysis/source/tokens.h"

namespace structlab::viewer {
namespace {

using analysis::TokenKind;

Ink ink_of_token(const analysis::Token& token) {
    static const std::set<std::string_view> keywords{
        "auto",  "bool",     "break",     "case",    "char",     "class",    "const",   "constexpr", "delete",
        "do",    "double",   "else",      "enum",    "explicit", "extern",   "float",   "for",       "if",
        "int",   "long",     "namespace", "new",     "nullptr",  "override", "private", "public",    "return",
        "short", "sizeof",   "static",    "struct",  "switch",   "template", "this",    "typedef",   "typename",
        "union", "unsigned", "using",     "virtual", "void",     "while"};
    const std::string_view text = token.text;
    if (token.kind == TokenKind::comment) return Ink::faint;
    if (token.kind == TokenKind::quoted || token.kind == TokenKind::number) return Ink::literal;
    if (text.starts_with("cuda") || (text.starts_with("__") && text.ends_with("__"))) return Ink::device;
    return keywords.contains(text) ? Ink::keyword : Ink::text;
}

}  // namespace

std::string with_spaces(std::string_view line) {
    std::string text;
    for (const char character : line)
        text += character == '\t' ? std::string(4 - text.size() % 4, ' ') : std::string(1, character);
    return text;
}

std::vector<LinePiece> broken(std::string_view line, std::size_t characters) {
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (line.size() <= characters) return {{0, line.size(), 0}};
    // A deep indent gives way, so that it does not push the statement out of sight.
    std::size_t begin = line.find_first_not_of(' ');
    std::size_t indent = std::min(begin, characters / 3);
    std::vector<LinePiece> pieces;
    while (line.size() - begin > characters - indent) {
        std::size_t end = begin + characters - indent;
        const std::size_t space = line.rfind(' ', end);
        if (space != std::string_view::npos && space > begin + (characters - indent) / 2) end = space;
        while (end > begin + 1 && (static_cast<unsigned char>(line[end]) & 0xC0) == 0x80) --end;
        pieces.push_back({begin, end, indent});
        begin = line.find_first_not_of(' ', end);
        indent = pieces.front().indent + 4;
    }
    pieces.push_back({begin, line.size(), indent});
    return pieces;
}

std::vector<Token> tokens_of(std::string_view line) {
    const std::string text = with_spaces(line);
    const std::vector<analysis::Token> read = analysis::tokenise(text);
    const bool is_include = read.size() > 1 && read[0].starts_directive && read[1] == "include";
    std::vector<Token> tokens;
    std::size_t done = 0;
    const auto add = [&](std::size_t end, Ink ink) {
        if (end > done && (tokens.empty() || tokens.back().ink != ink)) tokens.push_back({{}, ink});
        if (end > done) tokens.back().text += text.substr(done, end - done);
        done = end;
    };
    for (const analysis::Token& token : read) {
        const auto start = static_cast<std::size_t>(token.text.data() - text.data());
        add(start, is_include ? Ink::faint : Ink::text);
        add(start + token.text.size(), is_include || token.starts_directive ? Ink::faint : ink_of_token(token));
    }
    add(text.size(), Ink::text);
    return tokens;
}

}  // namespace structlab::viewer
