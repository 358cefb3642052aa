// The learner's loop in a terminal.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"
#include "toolchain/installation.h"

namespace structlab::tests {
namespace {

struct Learner {
    ScratchFolder scratch;
    fs::path workspace = scratch.path() / "my work";

    base::Finished operator()(std::vector<std::string> arguments) const {
        return structlab(std::move(arguments), {{"STRUCTLAB_WORKSPACE", workspace}});
    }
    // In a terminal of 80 by 40.
    [[nodiscard]] base::Finished typing(const std::string& keys, const std::string& command) const {
        return base::run_command(
            {.arguments = {"bash", "-c", R"(printf %s "$1" | LINES=40 COLUMNS=80 "$2" $3 --workspace "$4")", "bash",
                           keys, toolchain::program_folder() / "structlab", command, workspace}});
    }
    [[nodiscard]] nlohmann::json progress() const {
        return nlohmann::json::parse(read_file(workspace / "progress.json"));
    }
};

std::size_t rows_at_80_columns(const std::string& text) {
    std::size_t rows = 0;
    std::size_t column = 0;
    for (const char byte : text) {
        column += (byte & 0xC0) != 0x80 ? 1 : 0;
        if (byte != '\n' && column <= 80) continue;
        ++rows;
        column = byte == '\n' ? 0 : 1;
    }
    return rows;
}

}  // namespace

TEST_CASE("With no display, the course starts in the terminal and can be finished there", "[loop]") {
    const Learner learner;
    const fs::path file = learner.workspace / "host-pointer-in-kernel.cu";
    const base::Finished first = learner({});
    CHECK_THAT(first.errors, ContainsSubstring("course in the terminal"));
    CHECK_THAT(first.output, ContainsSubstring("Your prediction") && ContainsSubstring("[host-pointer-in-kernel]") &&
                                 ContainsSubstring("+ is put in") && ContainsSubstring("DEVICE") &&
                                 ContainsSubstring("Edit " + file.string()));
    const base::Finished failed = learner({"check"});
    CHECK(failed.exit_code == 1);
    CHECK_THAT(failed.output, ContainsSubstring("FAIL") && ContainsSubstring(file.string() + ":") &&
                                  ContainsSubstring("structlab view '") &&
                                  ContainsSubstring("lesson: structlab learn"));
    CHECK_THAT(learner({"hint"}).output, ContainsSubstring("Hint 1") && !ContainsSubstring("Hint 2"));
    CHECK_THAT(learner({"submit"}).errors, ContainsSubstring("nothing to hand in"));

    const std::string solution = learner({"solution"}).output;
    write_file(file, solution);
    const base::Finished passed = learner({"check"});
    CHECK(passed.exit_code == 0);
    CHECK_THAT(passed.output,
               ContainsSubstring("Why it works") && ContainsSubstring("structlab view device-pointer-on-host"));
    CHECK(nlohmann::json::parse(learner({"check", "--json", "host-pointer-in-kernel"}).output)["points"] == 10);
    CHECK_THAT(learner({"skip"}).output, ContainsSubstring("structlab view copy-before-malloc"));
    CHECK_THAT(learner({"list"}).output,
               ContainsSubstring("passed\n") && ContainsSubstring("skipped\n") && ContainsSubstring("next\n"));
    const nlohmann::json listed = nlohmann::json::parse(learner({"list", "--json"}).output);
    CHECK(listed["exercises"][0]["passed"] == true);
    CHECK(fs::path(listed["lessons"][0]["broken"].get<std::string>()).is_absolute());

    CHECK_THAT(learner({"submit"}).output, ContainsSubstring("passes\n") && ContainsSubstring("the 1 of"));
    for (const char* name : {"2", "work/device-pointer-on-host.cu"})
        CHECK_THAT(learner({"hint", name}).output, ContainsSubstring("Warm a rod"));
    CHECK_THAT(learner({"explain", file}).output,
               ContainsSubstring("no main function") && ContainsSubstring("structlab check"));
    CHECK_THAT(read_file(learner.workspace / "hand-in.zip"),
               ContainsSubstring("host-pointer-in-kernel.cu") && !ContainsSubstring("shallow-copy.cu"));
    learner({"reset", "host-pointer-in-kernel"});
    CHECK(read_file(learner.workspace / "backups/host-pointer-in-kernel-1.cu") == solution);
    CHECK(read_file(file) == read_file(root() / "exercises/host-pointer-in-kernel/host-pointer-in-kernel.cu"));
}

TEST_CASE("An answer that does nothing earns nothing", "[loop]") {
    const base::Finished run =
        Learner()({"check", "--json", "shallow-copy", root() / "solutions/shallow-copy/others/exits-early.cu"});
    CHECK(nlohmann::json::parse(run.output)["points"] == 0);
}

TEST_CASE("New exercises appear in a workspace, and nothing of the learner's is replaced", "[loop]") {
    const Learner learner;
    fs::create_directories(learner.workspace);
    write_file(learner.workspace / "shallow-copy.cu", "mine");
    write_file(learner.workspace / ".clangd", "mine too");
    learner({"hint", "capstone-objects"});
    CHECK((read_file(learner.workspace / "shallow-copy.cu") == "mine" &&
           read_file(learner.workspace / ".clangd") == "mine too"));
    const nlohmann::json commands =
        nlohmann::json::parse(read_file(learner.workspace / ".structlab/clang/compile_commands.json"));
    CHECK(commands.size() == folders_in(root() / "solutions").size());
    for (const nlohmann::json& command : commands)
        CHECK(fs::exists(learner.workspace / command["file"].get<std::string>()));
    const auto flags = commands[0]["arguments"].get<std::vector<std::string>>();
    const auto toolkit =
        std::ranges::find_if(flags, [](const std::string& flag) { return flag.starts_with("--cuda-path="); });
    REQUIRE(toolkit != flags.end());
    CHECK(fs::exists(toolkit->substr(toolkit->find('=') + 1) + "/include/cuda_runtime.h"));
    CHECK(fs::exists(fs::path(*std::next(std::ranges::find(flags, "-idirafter"))) / "curand_mtgp32_kernel.h"));
}

TEST_CASE("watch checks a save by renaming, moves on after a pass, and takes commands", "[loop]") {
    const Learner learner;
    // Its standard input is this script's output, and the script reads what it has printed.
    constexpr const char* script = R"(
        seen() { for _ in $(seq 1200); do grep -qF "$1" log && return; sleep 0.1; done; echo q; exit; }
        : >log
        {
            seen 'sizeof-pointer.cu'
            echo h; seen 'Hint 1 of 3'
            mv 'my work/sizeof-pointer.cu' away; sleep 0.6
            cp "$2/solutions/sizeof-pointer/sizeof-pointer.cu" draft; mv draft 'my work/sizeof-pointer.cu'
            seen 'one-for-many.cu'
            echo N; seen 'static-member.cu'
            echo q
        } | "$1" watch sizeof-pointer --workspace 'my work' >>log)";
    const base::Finished run = base::run_command(
        {.arguments = {"bash", "-c", script, "bash", toolchain::program_folder() / "structlab", root()},
         .folder = learner.scratch.path()});
    INFO(read_file(learner.scratch.path() / "log") << run.errors);
    CHECK(run.exit_code == 0);
    CHECK(learner.progress()["passed"] == nlohmann::json::array({"sizeof-pointer"}));
    CHECK(learner.progress()["skipped"] == nlohmann::json::array({"one-for-many"}));
    CHECK(learner.progress()["lesson"] == "static-member");
}

TEST_CASE("watch keeps the verdict within a terminal of 40 rows, and gives the rest when asked", "[loop]") {
    const Learner learner;
    const base::Finished run = learner.typing("\nd\nq\n", "watch shallow-copy");
    const std::vector<std::string> reports = split(run.output, "Clean a recording (shallow-copy)");
    REQUIRE(reports.size() == 3);
    CHECK(rows_at_80_columns(reports[1]) <= 40);
    CHECK_THAT(reports[1], ContainsSubstring("FAIL") && ContainsSubstring("Next: ") && ContainsSubstring("Type d") &&
                               !ContainsSubstring("DEVICE"));
    CHECK_THAT(reports[2], ContainsSubstring("DEVICE") && ContainsSubstring("The input of trial"));
}

TEST_CASE("learn steps both ways through a run, within the terminal's width, and runs another fix", "[loop]") {
    const Learner learner;
    const std::string output = learner.typing("2\n\nb\n7\nq\nq\n", "learn shallow-copy --steps").output;
    std::string steps;
    for (const std::string& line : split(output, "\n")) {
        if (line.starts_with("Step ")) steps += line.substr(5, 2);
        if (line.find("│") != std::string::npos) CHECK(rows_at_80_columns(line + "\n") == 1);
    }
    CHECK(steps == "1 2 1 7 1 ");
    CHECK_THAT(output, ContainsSubstring("learn shallow-copy --other NUMBER"));
    CHECK_THAT(learner({"learn", "shallow-copy", "--other", "1"}).output,
               ContainsSubstring("to by-value.cu") && ContainsSubstring("It prints: cudaSuccess, first height 3"));
    CHECK_THAT(learner({"learn", "shallow-copy", "--other", "9"}).errors,
               ContainsSubstring("no other fix 9: it has 3"));
}

TEST_CASE("Progress survives writers that are killed", "[loop]") {
    const Learner learner;
    learner({"hint", "shallow-copy"});
    constexpr const char* script = R"(
        for delay in $(seq -w 2 2 60); do
            "$1" hint copy-back --workspace "$2" & sleep 0.0$delay; kill -9 $!; wait
            "$1" list --workspace "$2" || exit
        done)";
    CHECK(base::run_command({.arguments = {"bash", "-c", script, "bash", toolchain::program_folder() / "structlab",
                                           learner.workspace}})
              .exit_code == 0);
    CHECK(learner.progress()["hints_shown"]["shallow-copy"] == 1);
}

}  // namespace structlab::tests
