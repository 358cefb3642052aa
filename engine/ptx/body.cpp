#include "ptx/body.h"

#include <unordered_map>
#include <utility>

#include "ptx/declarations.h"

namespace structlab::ptx {
namespace {

constexpr std::size_t deepest_scope = 64;
constexpr int deepest_operand = 4;

struct Scope {
    std::size_t parent = 0;
    std::unordered_map<std::string, Operand> names;
    // `.reg .b32 %r<900>` declares a family; a member gets its register when first named.
    std::unordered_map<std::string, Type> families;
};

Operand reference(Operand::Kind kind, std::size_t index) {
    Operand operand;
    operand.kind = kind;
    operand.index = static_cast<std::uint32_t>(index);
    return operand;
}

class BodyParser {
public:
    BodyParser(Lexer& lexer, Function& function) : lexer_(lexer), function_(function), scopes_(1) {
        for (std::size_t index = 0; index < function.variables.size(); ++index) {
            scopes_[0].names[function.variables[index].name] = reference(Operand::Kind::variable, index);
        }
    }

    void run() {
        lexer_.expect("{");
        for (std::size_t depth = 1; depth > 0;) {
            if (lexer_.accept("{")) {
                if (++depth > deepest_scope) lexer_.fail("scopes nest too deeply");
                scopes_.emplace_back().parent = current_;
                current_ = scopes_.size() - 1;
            } else if (lexer_.accept("}")) {
                --depth;
                current_ = scopes_[current_].parent;
            } else if (lexer_.at_directive()) {
                parse_directive();
            } else if (!lexer_.accept(";")) {
                parse_statement();
            }
        }
        // Names are resolved last, because a branch may name a label that comes later.
        for (std::size_t index = 0; index < function_.instructions.size(); ++index) {
            Instruction& instruction = function_.instructions[index];
            resolve(instruction.guard, scope_of_instruction_[index], true);
            for (Operand& operand : instruction.operands) resolve(operand, scope_of_instruction_[index], true);
        }
    }

    void keep_names(Indices& indices, Names names) const {
        const auto differ = [](const Instruction& one, const Instruction& next) {
            return one.location.file != next.location.file && one.location.file != 0;
        };
        if (names != Names::kept &&
            std::ranges::adjacent_find(function_.instructions, differ) == function_.instructions.end())
            return;
        for (const Scope& scope : scopes_) {
            for (const auto& [name, meaning] : scope.names) {
                if (names != Names::kept && meaning.kind != Operand::Kind::label) continue;
                if (meaning.kind == Operand::Kind::reg) {
                    function_.register_named.emplace(name, meaning.index);
                } else {
                    indices.emplace(name, meaning.index);
                }
            }
        }
    }

private:
    Location parse_location() {
        const auto file = static_cast<std::uint32_t>(lexer_.integer());
        const auto line = static_cast<std::uint32_t>(lexer_.integer());
        return {file, line, static_cast<std::uint32_t>(lexer_.integer())};
    }

    void parse_directive() {
        if (lexer_.accept(".loc")) {
            location_ = parse_location();
            inlined_at_ = {};
            while (lexer_.accept(",")) {
                if (lexer_.take() == "inlined_at") {
                    inlined_at_ = parse_location();
                } else {
                    lexer_.take();
                    lexer_.optional_offset();
                }
            }
        } else if (lexer_.accept(".reg")) {
            parse_registers();
        } else if (space_named(lexer_.peek().substr(1))) {
            function_.variables.push_back(parse_variable(lexer_));
            scopes_[current_].names[function_.variables.back().name] =
                reference(Operand::Kind::variable, function_.variables.size() - 1);
            lexer_.expect(";");
        } else {
            lexer_.skip_past(";");
        }
    }

    Operand new_register(Type type) {
        function_.registers.push_back(type);
        return reference(Operand::Kind::reg, function_.registers.size() - 1);
    }

    void parse_registers() {
        const auto type = type_named(lexer_.take().substr(1));
        if (!type) lexer_.fail("unknown register type");
        do {
            const std::string name(lexer_.take());
            if (lexer_.accept("<")) {
                lexer_.integer();
                lexer_.expect(">");
                scopes_[current_].families[name] = *type;
            } else {
                scopes_[current_].names[name] = new_register(*type);
            }
        } while (lexer_.accept(","));
        lexer_.expect(";");
    }

    void parse_label(const std::string& name) {
        if (lexer_.accept(".branchtargets")) {
            scopes_[current_].names[name] = parse_group(";", 0);
        } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
            scopes_[current_].names[name] = {};
            lexer_.skip_past(";");
        } else {
            scopes_[current_].names[name] = reference(Operand::Kind::label, function_.instructions.size());
        }
    }

    void parse_statement() {
        Instruction instruction;
        if (lexer_.accept("@")) instruction.guard = parse_operand(0);
        std::string_view word = lexer_.take();
        if (lexer_.accept(":")) {
            parse_label(std::string(word));
            return;
        }
        instruction.opcode = word.substr(0, word.find('.'));
        while (word.find('.') != std::string_view::npos) {
            word.remove_prefix(word.find('.') + 1);
            instruction.modifiers.emplace_back(word.substr(0, word.find('.')));
        }
        while (lexer_.at_directive()) instruction.modifiers.emplace_back(lexer_.take().substr(1));
        instruction.operands = parse_group(";", 0).items;
        instruction.location = location_;
        instruction.inlined_at = inlined_at_;
        function_.instructions.push_back(std::move(instruction));
        scope_of_instruction_.push_back(current_);
    }

    Operand parse_group(std::string_view end, int depth) {
        if (depth > deepest_operand) lexer_.fail("operands nest too deeply");
        Operand group = reference(Operand::Kind::group, 0);
        if (lexer_.accept(end)) return group;
        do {
            group.items.push_back(parse_operand(depth));
        } while (lexer_.accept(","));
        lexer_.expect(end);
        return group;
    }

    Operand parse_name() {
        Operand operand;
        operand.negated = lexer_.accept("!");
        operand.name = lexer_.take();
        operand.kind = operand.name == "_" ? Operand::Kind::none : Operand::Kind::name;
        operand.value = lexer_.optional_offset();
        return operand;
    }

    Operand parse_operand(int depth) {
        if (lexer_.accept("{")) return parse_group("}", depth + 1);
        if (lexer_.accept("(")) return parse_group(")", depth + 1);
        if (lexer_.accept("[")) {
            Operand address = parse_group("]", depth + 1);
            if (address.items.empty()) lexer_.fail("an address is empty");
            address.kind = Operand::Kind::address;
            address.value = std::exchange(address.items[0].value, 0);
            return address;
        }
        if (lexer_.at_number()) return lexer_.literal();
        Operand operand = parse_name();
        if (!lexer_.accept("|")) return operand;
        Operand pair = reference(Operand::Kind::group, 0);
        pair.items = {std::move(operand), parse_name()};
        return pair;
    }

    const Operand* look_up(const std::string& name, std::size_t scope_index) {
        const std::string family = name.substr(0, name.find_last_not_of("0123456789") + 1);
        for (;; scope_index = scopes_[scope_index].parent) {
            Scope& scope = scopes_[scope_index];
            if (const auto found = scope.names.find(name); found != scope.names.end()) return &found->second;
            if (const auto found = scope.families.find(family); found != scope.families.end() && family != name) {
                return &(scope.names[name] = new_register(found->second));
            }
            if (scope_index == 0) return nullptr;
        }
    }

    void resolve(Operand& operand, std::size_t scope, bool may_be_list) {
        if (const Operand* meaning = operand.kind == Operand::Kind::name ? look_up(operand.name, scope) : nullptr) {
            if (meaning->kind == Operand::Kind::group && !may_be_list) lexer_.fail("a list names another list");
            operand.kind = meaning->kind;
            operand.index = meaning->index;
            operand.items = meaning->items;
        }
        for (Operand& item : operand.items) resolve(item, scope, false);
    }

    Lexer& lexer_;
    Function& function_;
    std::vector<Scope> scopes_;
    std::vector<std::size_t> scope_of_instruction_;
    std::size_t current_ = 0;
    Location location_;
    Location inlined_at_;
};

}  // namespace

void parse_body(Lexer& lexer, Function& function, Indices& indices, Names names) {
    BodyParser parser(lexer, function);
    parser.run();
    parser.keep_names(indices, names);
}

}  // namespace structlab::ptx
