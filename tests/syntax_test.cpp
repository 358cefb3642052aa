// The tokeniser and the questions that analysis asks of the source.
#include <random>

#include "analysis/repairs/edits.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

using analysis::Phrase;
using Texts = std::vector<std::string>;

struct Parsed {
    explicit Parsed(std::string text) : run{{.sources = {{"a.cu", std::move(text)}}}}, syntax(run) {}

    [[nodiscard]] Phrase on(std::uint32_t line) const { return syntax.statements({0, line}).back()->head; }
    [[nodiscard]] std::string after(const analysis::Repairs& repairs) const {
        std::string text = run.sources[0].text;
        for (auto edit = repairs.at(0).rbegin(); edit != repairs.at(0).rend(); ++edit)
            text.replace(edit->begin, edit->end - edit->begin, edit->text);
        return text;
    }

    trace::Trace run;
    analysis::Syntax syntax;
};

Texts texts_of(const std::vector<Phrase>& phrases) {
    Texts texts;
    for (const Phrase& phrase : phrases) texts.push_back(phrase.text());
    return texts;
}

std::string random_source(std::mt19937& random) {
    constexpr auto pieces = std::to_array<const char*>({"a",
                                                        "b1",
                                                        "sizeof",
                                                        "if",
                                                        "else",
                                                        "for",
                                                        "do",
                                                        "struct",
                                                        "new",
                                                        "0x1p-3",
                                                        "1'000",
                                                        "\"s\\\"\"",
                                                        "'",
                                                        "\"",
                                                        "(",
                                                        ")",
                                                        "{",
                                                        "}",
                                                        "[",
                                                        "]",
                                                        ";",
                                                        ",",
                                                        "=",
                                                        "<",
                                                        ">",
                                                        "<<<",
                                                        ">>>",
                                                        "*",
                                                        "&",
                                                        "->",
                                                        "/*",
                                                        "*/",
                                                        "//",
                                                        "\n",
                                                        "\r\n",
                                                        "\\\n",
                                                        " ",
                                                        "\t",
                                                        "R\"(",
                                                        ")\"",
                                                        "\xff",
                                                        ":",
                                                        "\n#define a ",
                                                        "static_cast",
                                                        "case",
                                                        "template"});
    std::string text;
    for (std::size_t length = random() % 120; length > 0; --length) text += pieces[random() % pieces.size()];
    return text;
}

}  // namespace

TEST_CASE("Calls are read across lines, comments, strings and templates", "[syntax]") {
    const Parsed parsed(
        "void f() {\n  CHECK(copy<pair<int, int>>(to /* a, b\n c */, \"x, y\",\n    (char*)&from));\n"
        "  run<T><<<dim3(1, 2), n>>>(a < b, c);\n}\n");
    const auto copies = parsed.syntax.calls({0, 4}, "copy");
    REQUIRE(copies.size() == 1);
    CHECK(texts_of(copies[0].arguments) == Texts{"to", "\"x, y\"", "(char*)&from"});
    CHECK(copies[0].argument(2).address_operand().name() == "from");
    CHECK(copies[0].argument(2)[0].column == 5);
    CHECK(texts_of(parsed.syntax.launch({0, 5}).configuration) == Texts{"dim3(1, 2)", "n"});
    CHECK(texts_of(parsed.syntax.launch({0, 5}).arguments) == Texts{"a < b", "c"});
    CHECK_FALSE(parsed.syntax.uses({0, 3}, "c"));
}

TEST_CASE("The operands of sizeof are found, and names are seen through macros", "[syntax]") {
    const Parsed parsed(
        "#define BYTES (N * sizeof(row))\nint a = f(sizeof( s->p[i] ) * n, sizeof *q, sizeof r.x + 1, "
        "sizeof(T *), my_sizeof(x));\nint b = BYTES, c = a && b;\n");
    Texts operands;
    for (const analysis::Operation& each : parsed.on(2).sizeofs()) operands.push_back(each.right.text());
    CHECK(operands == Texts{"s->p[i]", "*q", "r.x", "T *"});
    CHECK(parsed.syntax.naming({0, 3}, "row.first").names == 1);
    CHECK(parsed.syntax.assignment_to({0, 3}, "c").value().right.text() == "a && b");
}

TEST_CASE("The outline tells records, functions, loops and lambdas from initialisers", "[syntax]") {
    const Parsed parsed(
        "template <class T> struct __align__(8) Box : Base {\n  int n{1};\n  Box() : n{2} {\n"
        "    for (;;)\n      each([&](int i) {\n        use(i);\n      });\n  }\n};\nBox<int> b = {3};\n");
    const analysis::Statement* use = parsed.syntax.statements({0, 6}).back();
    CHECK(use->whole.text() == "use(i);");
    CHECK(use->enclosing(analysis::StatementKind::loop)->head.text() == "for (;;)");
    CHECK(use->enclosing(analysis::StatementKind::function)->signature().callee.text() == "Box");
    CHECK(use->enclosing(analysis::StatementKind::record) == parsed.syntax.record_named("Box"));
    CHECK(parsed.syntax.statements({0, 10}).back()->kind == analysis::StatementKind::simple);
}

TEST_CASE("An inserted line keeps the indent, the comment and the branch", "[syntax]") {
    const Parsed parsed("void f() {\n\tif (a) b();\n\telse c();  // why\n}\n");
    const auto& first = parsed.syntax.statements({0, 2});
    CHECK(parsed.after(insert_after(parsed.syntax, first.front(), {"d();"})) ==
          "void f() {\n\tif (a) b();\n\telse c();  // why\n\td();\n}\n");
    CHECK(parsed.after(insert_before(first.back(), {"d();"})) ==
          "void f() {\n\tif (a) { d(); b(); }\n\telse c();  // why\n}\n");
}

TEST_CASE("Any text has tokens at their true places, statements that nest, and an answer to each question",
          "[syntax]") {
    std::mt19937 random(13);  // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 1500; ++round) {
        const Parsed parsed(random_source(random));
        const std::string& text = parsed.run.sources[0].text;
        INFO(text);
        bool is_sound = true;
        const char* reached = text.data();
        for (const analysis::Token& token : analysis::tokenise(text)) {
            const std::string_view gap(reached, token.text.begin());
            is_sound &= gap.find_first_not_of(" \t\r\n\\") == std::string_view::npos && !token.text.empty() &&
                        parsed.syntax.line({0, token.line}).data() + token.column - 1 == token.text.data();
            reached = token.text.data() + token.text.size();
        }
        for (const analysis::Statement* statement : parsed.syntax.all_statements()) {
            const Phrase& whole = statement->whole;
            is_sound &= statement->parent == nullptr || statement->parent->whole.contains(whole);
            for (const analysis::CallPhrase& call : whole.calls()) is_sound &= whole.contains(call.whole);
            for (const auto& found : {whole.assignments(), whole.sizeofs(), whole.subscripts()}) {
                for (const analysis::Operation& each : found) is_sound &= whole.contains(each.whole);
            }
            is_sound &= !whole.bare() || whole.contains(whole.bare());
            is_sound &= !whole.declared_name() || whole.contains(whole.declared_name());
            for (const analysis::Repairs& repairs :
                 {insert_after(parsed.syntax, statement, {"x;"}), remove(parsed.syntax, whole)})
                is_sound &= repairs.empty() || repairs[0].back().end <= text.size();
        }
        REQUIRE(is_sound);
    }
}

}  // namespace structlab::tests
