// A PTX module as plain data. Names that are local to a function (registers, variables, labels) are already resolved
// to indices, so a consumer never deals with PTX's nested scopes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace structlab::ptx {

struct ParseError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class Space : std::uint8_t { generic, global, constant, shared, local, parameter };

// Who sees a name when modules are linked. What is only declared (.extern) is `strong` too.
enum class Linkage : std::uint8_t { own, weak, strong };

struct Type {
    enum class Kind : std::uint8_t { bits, unsigned_integer, signed_integer, real, half, half_pair, predicate };
    Kind kind = Kind::bits;
    std::uint8_t bytes = 0;  // 0 for a predicate

    [[nodiscard]] bool is_signed() const { return kind == Kind::signed_integer; }
    [[nodiscard]] bool is_integer() const {
        return kind == Kind::bits || kind == Kind::unsigned_integer || is_signed();
    }
    [[nodiscard]] bool is_half() const { return kind == Kind::half || kind == Kind::half_pair; }
    [[nodiscard]] unsigned bit_count() const { return bytes * 8U; }
};

// Both take a modifier without its dot, such as "u32" or "shared".
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

struct Operand {
    enum class Kind : std::uint8_t {
        none,      // also the sink, `_`
        reg,       // Function::registers[index]
        variable,  // Function::variables[index]
        label,     // Function::instructions[index]
        name,      // a module-level symbol or a special register
        integer,
        real32,   // `value` holds the bits
        real64,   // `value` holds the bits
        address,  // [items[0] + value]
        group     // {a, b}, (a, b), a|b or a list of branch targets
    };
    Kind kind = Kind::none;
    bool negated = false;
    std::uint32_t index = 0;
    std::uint64_t value = 0;  // a literal, or the offset added to a name, variable or address
    std::string name;
    std::vector<Operand> items;
};

struct Location {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;  // 0 for code that the compiler adds, such as a function's prologue
};

struct Instruction {
    std::string opcode;
    std::vector<std::string> modifiers;
    Operand guard;
    std::vector<Operand> operands;
    Location location;
    Location inlined_at;
};

// A place in an initialiser that holds the address of a symbol, or one byte of it.
struct Relocation {
    std::uint64_t offset = 0;
    std::string symbol;
    std::uint64_t addend = 0;
    std::uint8_t bytes = 8;
    std::uint8_t shift = 0;
};

struct Variable {
    std::string name;
    Space space = Space::global;
    Type type;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    bool is_array = false;
    Linkage linkage = Linkage::own;
    bool is_extern = false;
    bool is_managed = false;
    std::vector<std::uint8_t> initial_bytes;  // may be shorter than `size`: the rest is zero
    std::vector<Relocation> relocations;
};

struct Function {
    std::string name;
    Linkage linkage = Linkage::own;
    bool is_kernel = false;
    bool has_body = false;
    std::uint64_t max_threads = 0;  // from __launch_bounds__, or 0
    int architecture = 0;           // 75 for compute_75
    std::vector<Variable> variables;
    std::vector<std::uint32_t> parameters;  // indices into `variables`
    std::vector<std::uint32_t> results;
    std::vector<Type> registers;
    std::vector<Instruction> instructions;
    std::map<std::string, std::uint32_t> register_named;  // only with Names::kept
};

struct Module {
    std::vector<Variable> variables;
    std::vector<Function> functions;
    std::map<std::uint32_t, std::string> files;
    std::map<std::string, std::vector<std::uint8_t>> sections;  // DWARF
    bool is_debug_build = false;
};

// DWARF refers to a function's labels and variables by name. Where names are dropped, such a reference reads as zero.
// Where they are kept, it reads as `named_address` plus the index of the instruction or the variable. The labels of a
// function with code from several files are always kept, since only DWARF says where that code was inlined.
enum class Names : std::uint8_t { dropped, kept };
constexpr std::uint64_t named_address = std::uint64_t{1} << 32;

// Throws ParseError, which names the line of the text.
Module parse(std::string_view text, Names names = Names::dropped);

}  // namespace structlab::ptx
