#include "ptx/lexer.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace structlab::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%' ||
           c == '.';
}

template <class Number, class Format>
bool read_whole(std::string_view text, Number& number, Format format) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, format);
    return error == std::errc{} && end == text.end();
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { advance(); }

bool Lexer::at_number() const { return !token_.empty() && (is_digit(token_[0]) || token_ == "-"); }

void Lexer::skip_blanks() {
    const auto after = [&](std::string_view end) {
        const std::size_t found = text_.find(end, position_ + 2);
        return found == std::string_view::npos ? text_.size() : found + end.size();
    };
    while (position_ < text_.size()) {
        const std::string_view rest = text_.substr(position_);
        if (static_cast<unsigned char>(rest[0]) <= ' ') {
            ++position_;
        } else if (rest.starts_with("//")) {
            position_ = after("\n");
        } else if (rest.starts_with("/*")) {
            position_ = after("*/");
        } else {
            return;
        }
    }
}

void Lexer::advance() {
    skip_blanks();
    const std::size_t start = position_;
    if (position_ < text_.size() && text_[position_] == '"') {
        ++position_;
        while (position_ < text_.size() && text_[position_] != '"') position_ += text_[position_] == '\\' ? 2 : 1;
        if (position_ >= text_.size()) fail("a string does not end");
        ++position_;
    } else {
        while (position_ < text_.size()) {
            if (text_[position_] == '.' && position_ > start && text_[start] == '.') break;  // `.reg.b32`
            if (is_word_character(text_[position_])) {
                ++position_;
            } else if (position_ > start && text_.substr(position_).starts_with("::")) {
                position_ += 2;
            } else {
                break;
            }
        }
        if (position_ == start && position_ < text_.size()) ++position_;
    }
    token_ = text_.substr(start, position_ - start);
}

std::string_view Lexer::take() {
    if (token_.empty()) fail("the text ends too early");
    const std::string_view taken = token_;
    advance();
    return taken;
}

bool Lexer::accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
}

void Lexer::expect(std::string_view token) {
    if (!accept(token)) fail("expected '" + std::string(token) + "'");
}

void Lexer::skip_past(std::string_view token) {
    while (take() != token) {
    }
}

Operand Lexer::literal() {
    const bool negative = accept("-");
    std::string_view text = token_;
    Operand result;
    result.kind = Operand::Kind::integer;
    const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
    bool valid = false;
    if (prefix == 'f' || prefix == 'd') {
        result.kind = prefix == 'f' ? Operand::Kind::real32 : Operand::Kind::real64;
        valid = read_whole(text.substr(2), result.value, 16);
    } else if (text.find('.') != std::string_view::npos) {
        double number = 0;
        valid = read_whole(text, number, std::chars_format::general);
        result.kind = Operand::Kind::real64;
        result.value = std::bit_cast<std::uint64_t>(number);
    } else {
        if (text.ends_with('U')) text.remove_suffix(1);
        if (prefix == 'x' || prefix == 'b') {
            valid = read_whole(text.substr(2), result.value, prefix == 'x' ? 16 : 2);
        } else {
            valid = read_whole(text, result.value, text.starts_with('0') ? 8 : 10);
        }
    }
    if (!valid) fail("expected a number");
    advance();
    if (negative && result.kind == Operand::Kind::integer) {
        result.value = 0 - result.value;
    } else if (negative) {
        result.value ^= std::uint64_t{1} << (result.kind == Operand::Kind::real32 ? 31 : 63);
    }
    return result;
}

std::uint64_t Lexer::integer() {
    const Operand number = literal();
    if (number.kind != Operand::Kind::integer) fail("expected a whole number");
    return number.value;
}

std::uint64_t Lexer::optional_offset() { return accept("+") || token_ == "-" ? integer() : 0; }

void Lexer::fail(const std::string& problem) const {
    const auto line = 1 + std::ranges::count(text_.substr(0, position_), '\n');
    throw ParseError("PTX line " + std::to_string(line) + ": " + problem + " at '" + std::string(token_.substr(0, 40)) +
                     "'");
}

}  // namespace structlab::ptx
