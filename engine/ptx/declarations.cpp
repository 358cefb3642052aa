#include "ptx/declarations.h"

#include <bit>

namespace structlab::ptx {
namespace {

constexpr std::uint64_t largest_variable = std::uint64_t{1} << 40;
constexpr std::uint64_t largest_alignment = 1 << 20;

Relocation parse_symbol_address(Lexer& lexer) {
    Relocation relocation;
    if (lexer.accept("generic")) {
        lexer.expect("(");
        relocation.symbol = lexer.take();
        lexer.expect(")");
    } else {
        relocation.symbol = lexer.take();
    }
    relocation.addend = lexer.optional_offset();
    return relocation;
}

void parse_element(Lexer& lexer, Variable& variable) {
    const std::uint8_t bytes = variable.type.bytes;
    if (bytes == 0 || bytes > 8) lexer.fail("this type takes no initialiser");
    std::optional<Relocation> relocation;
    std::uint64_t bits = 0;
    if (lexer.at_number()) {
        bits = lexer.literal().value;
        if (lexer.accept("(")) {  // `0xFF00(symbol)` picks one byte of an address in a packed struct
            relocation = parse_symbol_address(lexer);
            relocation->shift = static_cast<std::uint8_t>(std::countr_zero(bits) % 64);
            bits = 0;
            lexer.expect(")");
        }
    } else {
        relocation = parse_symbol_address(lexer);
    }
    if (relocation) {
        relocation->offset = variable.initial_bytes.size();
        relocation->bytes = bytes;
        variable.relocations.push_back(*relocation);
    }
    for (unsigned byte = 0; byte < bytes; ++byte) {
        variable.initial_bytes.push_back(static_cast<std::uint8_t>(bits >> (8 * byte)));
    }
}

void parse_initialiser(Lexer& lexer, Variable& variable) {
    std::size_t depth = 0;
    do {
        while (lexer.accept("{")) ++depth;
        if (lexer.peek() != "}") parse_element(lexer, variable);
        while (depth > 0 && lexer.accept("}")) --depth;
    } while (depth > 0 && lexer.accept(","));
    if (depth > 0) lexer.fail("expected '}'");
    if (variable.size == 0) variable.size = variable.initial_bytes.size();
    if (variable.initial_bytes.size() > variable.size) lexer.fail("the initialiser is longer than the variable");
}

}  // namespace

Variable parse_variable(Lexer& lexer) {
    Variable variable;
    const auto space = lexer.at_directive() ? space_named(lexer.peek().substr(1)) : std::nullopt;
    if (!space) lexer.fail("expected a state space");
    lexer.take();
    variable.space = *space;
    std::uint64_t lanes = 1;
    std::uint64_t alignment = 0;
    bool describes_pointee = false;
    while (lexer.at_directive()) {
        const std::string_view word = lexer.take().substr(1);
        if (word == "align") {
            const std::uint64_t value = lexer.integer();
            if (!std::has_single_bit(value) || value > largest_alignment) lexer.fail("bad alignment");
            if (!describes_pointee) alignment = value;
        } else if (word == "attribute") {
            lexer.expect("(");
            variable.is_managed = lexer.peek() == ".managed";
            lexer.skip_past(")");
        } else if (word == "v2" || word == "v4") {
            lanes = word == "v2" ? 2 : 4;
        } else if (word == "ptr") {
            describes_pointee = true;
        } else if (const auto type = type_named(word)) {
            variable.type = *type;
        }
    }
    if (variable.type.bytes == 0) lexer.fail("a variable needs a type");
    variable.name = lexer.take();
    variable.size = variable.type.bytes * lanes;
    variable.alignment = alignment != 0 ? alignment : variable.size;
    while (lexer.accept("[")) {
        variable.is_array = true;
        const std::uint64_t count = lexer.peek() == "]" ? 0 : lexer.integer();
        if (count != 0 && variable.size > largest_variable / count) lexer.fail("the variable is too large");
        variable.size *= count;
        lexer.expect("]");
    }
    if (lexer.accept("=")) parse_initialiser(lexer, variable);
    return variable;
}

}  // namespace structlab::ptx
