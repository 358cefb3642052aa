// The commands, as a user or a script meets them.
#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace structlab::tests {

TEST_CASE("run passes on the program's output, arguments and status", "[cli]") {
    const toolchain::Finished fine = structlab({"run", root() / "tests/programs/correct.cu", "pool", "--json"});
    CHECK((fine.exit_code == 0 && fine.output == "2\n" && fine.errors.empty()));
    const toolchain::Finished crashed = structlab({"run", root() / "tests/cases/malloc-into-device-field/bad.cu"});
    CHECK(crashed.exit_code == 139);
    CHECK(crashed.output.empty());
    CHECK_THAT(crashed.errors, ContainsSubstring("bad.cu:20: error:") && !ContainsSubstring("\033["));
}

TEST_CASE("explain --json has the documented keys, and a crashed run's trace opens", "[cli]") {
    const ScratchFolder scratch;
    const fs::path file = root() / "tests/cases/malloc-into-device-field/bad.cu";
    const toolchain::Finished run = structlab({"explain", "--json", "--save", scratch.path() / "a.trace", file});
    const nlohmann::json json = nlohmann::json::parse(run.output);
    CHECK(run.exit_code == 1);
    CHECK((json["version"] == 1 && json["status"] == "findings" && json["exit_code"] == 139 &&
           json["stdout"].is_string()));
    const nlohmann::json& finding = json["findings"].at(0);
    for (const char* key : {"code", "severity", "message", "path", "symptom", "story", "fix", "lesson"})
        CHECK(finding.contains(key));
    CHECK(finding["cause"] == nlohmann::json{{"file", file}, {"line", 20}});
    CHECK(structlab({"explain", "--json", scratch.path() / "a.trace"}).output == run.output);
    CHECK(structlab({"explain", root() / "lessons/shallow-copy/fixed.cu"}).exit_code == 0);
    CHECK(structlab({"explain", root() / "tests/programs/endings.cu", "graph"}).exit_code == 2);
}

TEST_CASE("Bad input gets a message that names the cause", "[cli]") {
    const ScratchFolder scratch;
    write_file(scratch.path() / "notes.txt", "hello");
    write_file(scratch.path() / "wide.cu", std::string("i\0n\0t\0", 6));
    write_file(scratch.path() / "prose.cu", "This is not a program.\n");
    write_file(scratch.path() / "other.trace", "{}");
    const auto refusal = [](std::vector<std::string> arguments) {
        const toolchain::Finished run = structlab(std::move(arguments));
        CHECK(run.exit_code == 2);
        return run.errors;
    };
    CHECK_THAT(refusal({"run", "missing.cu"}), ContainsSubstring("missing.cu: No such file"));
    CHECK_THAT(refusal({"run", scratch.path()}), ContainsSubstring("not a file"));
    CHECK_THAT(refusal({"explain", scratch.path() / "notes.txt"}), ContainsSubstring("must end in .cu"));
    CHECK_THAT(refusal({"explain", scratch.path() / "wide.cu"}), ContainsSubstring("UTF-16"));
    CHECK_THAT(refusal({"run", scratch.path() / "prose.cu"}), ContainsSubstring("prose.cu:1: error:"));
    CHECK_THAT(refusal({"explain", scratch.path() / "other.trace"}), ContainsSubstring("not a structlab trace"));
    CHECK_THAT(refusal({"check", "no-such"}), ContainsSubstring("shallow-copy"));
    CHECK_THAT(refusal({"view", "shallow-copy"}),
               ContainsSubstring("no display") || ContainsSubstring("without its window"));
}

TEST_CASE("With no display, the course starts in the terminal and can be finished there", "[cli]") {
    const ScratchFolder scratch;
    const auto in_workspace = [&](std::vector<std::string> arguments) {
        return structlab(std::move(arguments), {{"STRUCTLAB_WORKSPACE", scratch.path()}});
    };
    const toolchain::Finished first = in_workspace({});
    CHECK_THAT(first.errors, ContainsSubstring("course in the terminal"));
    CHECK_THAT(first.output, ContainsSubstring("[sizeof-pointer]") && ContainsSubstring("Exercise: Score a triathlon"));
    CHECK(in_workspace({"check"}).exit_code == 1);
    CHECK_THAT(in_workspace({"hint"}).output, ContainsSubstring("Hint 1") && !ContainsSubstring("Hint 2"));
    const std::string solution = in_workspace({"solution"}).output;
    write_file(scratch.path() / "sizeof-pointer.cu", solution);
    const toolchain::Finished passed = in_workspace({"check", "--json"});
    CHECK(passed.exit_code == 0);
    CHECK(nlohmann::json::parse(passed.output)["points"] == 10);
    const nlohmann::json listed = nlohmann::json::parse(in_workspace({"list", "--json"}).output);
    CHECK(listed["exercises"][0]["passed"] == true);
    CHECK(fs::path(listed["lessons"][0]["broken"].get<std::string>()).is_absolute());
    in_workspace({"reset", "sizeof-pointer"});
    CHECK(read_file(scratch.path() / "backups/sizeof-pointer-1.cu") == solution);
    CHECK(read_file(scratch.path() / "sizeof-pointer.cu") ==
          read_file(root() / "exercises/sizeof-pointer/sizeof-pointer.cu"));
}

}  // namespace structlab::tests
