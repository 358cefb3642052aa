// The module level of PTX: variables, function headers, file names and debug sections.
#include <charconv>
#include <utility>

#include "ptx/body.h"
#include "ptx/declarations.h"
#include "ptx/lexer.h"
#include "ptx/module.h"

namespace structlab::ptx {
namespace {

std::vector<std::uint32_t> parse_parameters(Lexer& lexer, Function& function) {
    std::vector<std::uint32_t> indices;
    if (!lexer.accept("(") || lexer.accept(")")) return indices;
    do {
        indices.push_back(static_cast<std::uint32_t>(function.variables.size()));
        function.variables.push_back(parse_variable(lexer));
    } while (lexer.accept(","));
    lexer.expect(")");
    return indices;
}

Function parse_function(Lexer& lexer, Indices& indices, Names names) {
    Function function;
    function.is_kernel = lexer.take() == ".entry";
    function.results = parse_parameters(lexer, function);
    function.name = lexer.take();
    function.parameters = parse_parameters(lexer, function);
    while (lexer.peek() != "{" && lexer.peek() != ";") {
        const std::string_view word = lexer.take();
        if (word == ".pragma") lexer.skip_past(";");
        if (word != ".maxntid") continue;
        function.max_threads = lexer.integer();
        while (lexer.accept(",")) function.max_threads *= lexer.integer();
    }
    function.has_body = !lexer.accept(";");
    if (function.has_body) parse_body(lexer, function, indices, names);
    return function;
}

void parse_section(Lexer& lexer, Module& module, const Indices& indices) {
    std::string name(lexer.take());
    while (lexer.at_directive()) name += lexer.take();
    std::vector<std::uint8_t>& bytes = module.sections[name];
    lexer.expect("{");
    while (!lexer.accept("}")) {
        const std::string_view word = lexer.take();
        if (lexer.accept(":")) continue;
        const auto type = type_named(word.substr(1));
        if (!type || type->bytes > 8) lexer.fail("expected data");
        do {
            std::uint64_t value = 0;
            if (lexer.at_number()) {
                value = lexer.integer();
            } else {
                const std::string_view symbol = lexer.take();
                const auto named = indices.empty() ? indices.end() : indices.find(std::string(symbol));
                if (lexer.accept("-")) {
                    lexer.take();
                } else if (named != indices.end()) {
                    value = named_address + named->second;
                }
                if (lexer.accept("+")) value += lexer.integer();
            }
            for (unsigned byte = 0; byte < type->bytes; ++byte) {
                bytes.push_back(static_cast<std::uint8_t>(value >> (8 * byte)));
            }
        } while (lexer.accept(","));
    }
}

void parse_file(Lexer& lexer, Module& module) {
    const auto index = static_cast<std::uint32_t>(lexer.integer());
    if (!lexer.peek().starts_with('"')) lexer.fail("expected a file name");
    const std::string_view quoted = lexer.take();
    std::string& name = module.files[index];
    const auto is_octal = [&](std::size_t at) { return at < quoted.size() && quoted[at] >= '0' && quoted[at] <= '7'; };
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
        if (quoted[at] != '\\') {
            name += quoted[at];
        } else if (is_octal(at + 1) && is_octal(at + 2) && is_octal(at + 3)) {
            name += static_cast<char>(std::stoi(std::string(quoted.substr(at + 1, 3)), nullptr, 8));
            at += 3;
        } else {
            name += quoted[++at];
        }
    }
    while (lexer.accept(",")) lexer.integer();
}

}  // namespace

Module parse(std::string_view text, Names names) {
    Lexer lexer(text);
    Indices indices;
    Module module;
    int architecture = 0;
    bool is_extern = false;
    Linkage linkage = Linkage::own;
    while (!lexer.peek().empty()) {
        const std::string_view word = lexer.peek();
        if (word == ".entry" || word == ".func") {
            module.functions.push_back(parse_function(lexer, indices, names));
            module.functions.back().architecture = architecture;
            module.functions.back().linkage = std::exchange(linkage, Linkage::own);
            is_extern = false;
        } else if (lexer.at_directive() && space_named(word.substr(1))) {
            module.variables.push_back(parse_variable(lexer));
            module.variables.back().is_extern = std::exchange(is_extern, false);
            module.variables.back().linkage = std::exchange(linkage, Linkage::own);
            lexer.expect(";");
        } else if (lexer.accept(".version") || lexer.accept(".address_size") || lexer.accept(".target")) {
            do {
                const std::string_view value = lexer.take();
                if (value.starts_with("sm_")) std::from_chars(value.begin() + 3, value.end(), architecture);
            } while (lexer.accept(","));
        } else if (lexer.accept(".file")) {
            parse_file(lexer, module);
        } else if (lexer.accept(".section")) {
            parse_section(lexer, module, indices);
        } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
            lexer.skip_past(";");
        } else if (lexer.accept(".extern")) {
            is_extern = true;
            linkage = Linkage::strong;
        } else if (lexer.accept(".visible")) {
            linkage = Linkage::strong;
        } else if (lexer.accept(".weak") || lexer.accept(".common")) {
            linkage = Linkage::weak;
        } else {
            lexer.fail("unexpected text");
        }
    }
    module.is_debug_build = module.sections.contains(".debug_info");
    return module;
}

}  // namespace structlab::ptx
