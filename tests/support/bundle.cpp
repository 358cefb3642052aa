#include "tests/support/bundle.h"

#include <fmt/format.h>

#include <cstdlib>
#include <regex>
#include <sstream>

#include "analysis/source/outline.h"

namespace structlab::tests {
namespace {

// More would slow every run, which reads the types of all.
constexpr std::size_t programs_in_a_bundle = 13;

constexpr const char* bundle_start = R"(#include <cstdlib>
inline int enter(int (*program)(), int, char**) { return program(); }
inline int enter(int (*program)(int, char**), int count, char** arguments) { return program(count, arguments); }
)";

// Only the real main may leave out its return.
std::string with_final_return(std::string text) {
    const analysis::TokenList tokens(0, text);
    for (const analysis::Statement& statement : analysis::outline_of(tokens)) {
        if (statement.kind == analysis::StatementKind::function && statement.signature().callee.name() == "main")
            return text.insert(statement.whole.end_offset() - 1, "return 0;");
    }
    return text;
}

// Its includes go before its namespace, and its macros end with it.
std::string in_namespace(const std::vector<fs::path>& files, std::size_t number) {
    static const std::regex definition(R"(^\s*#\s*define\s+(\w+))");
    std::string before;
    std::string body;
    std::string after;
    for (const fs::path& file : files) {
        std::istringstream lines(with_final_return(read_file(file)));
        for (std::string line; std::getline(lines, line);) {
            (line.starts_with("#include") ? before : body) += line + "\n";
            if (std::smatch name; std::regex_search(line, name, definition)) after += "#undef " + name.str(1) + "\n";
        }
    }
    return fmt::format("{}namespace program_{} {{\n{}}}\n{}", before, number, body, after);
}

}  // namespace

bool wants_all_tests() { return std::getenv("STRUCTLAB_ALL_TESTS") != nullptr; }

Bundle::Bundle(std::vector<std::vector<fs::path>> programs, toolchain::Request settings)
    : programs_(std::move(programs)), request_(std::move(settings)) {}

std::shared_ptr<analysis::Analysis> Bundle::analyse(std::size_t program, const std::vector<std::string>& arguments) {
    if (wants_all_tests()) {
        toolchain::Request alone = request_;
        alone.file = programs_.at(program).front();
        if (programs_[program].size() > 1) alone.driver = programs_[program].back();
        alone.arguments = arguments;
        return tests::analyse(alone);
    }
    if (const std::size_t first = program - program % programs_in_a_bundle; std::exchange(first_, first) != first) {
        std::string text = bundle_start;
        std::string choices;
        for (std::size_t number = first; number < std::min(first + programs_in_a_bundle, programs_.size()); ++number) {
            text += in_namespace(programs_[number], number);
            choices += fmt::format(
                "    if (chosen == {0}) return enter(program_{0}::main, count - 1, arguments + 1);\n", number);
        }
        request_.file = scratch_.path() / fmt::format("bundle_{}.cu", first);
        write_file(request_.file,
                   text + "int main(int count, char** arguments) {\n    const int chosen = std::atoi(arguments[1]);\n" +
                       choices + "    return 99;\n}\n");
        executable_ = std::make_unique<toolchain::Executable>(request_);
    }
    std::vector<std::string> all{std::to_string(program)};
    all.insert(all.end(), arguments.begin(), arguments.end());
    return std::make_shared<analysis::Analysis>(executable_->run(all));
}

}  // namespace structlab::tests
