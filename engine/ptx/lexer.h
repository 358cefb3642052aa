// Splits PTX text into tokens, one token ahead. A word keeps its dots: `ld.param.u64` and `%tid.x` are one token each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/module.h"

namespace structlab::ptx {

class Lexer {
public:
    explicit Lexer(std::string_view text);

    // Empty at the end of the text.
    [[nodiscard]] std::string_view peek() const { return token_; }
    [[nodiscard]] bool at_number() const;
    [[nodiscard]] bool at_directive() const { return token_.starts_with('.'); }

    std::string_view take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    void skip_past(std::string_view token);

    // A literal with an optional minus sign, as an operand of kind integer, real32 or real64.
    Operand literal();
    std::uint64_t integer();
    // `+8`, `+-8` or `-8` where there is one, otherwise 0.
    std::uint64_t optional_offset();

    [[noreturn]] void fail(const std::string& problem) const;

private:
    void advance();
    void skip_blanks();

    std::string_view text_;
    std::string_view token_;
    std::size_t position_ = 0;
};

}  // namespace structlab::ptx
