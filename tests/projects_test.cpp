// Programs of several files: from a list, from a folder, and through their own builds.
#include <nlohmann/json.hpp>

#include "tests/support/support.h"
#include "toolchain/project.h"

namespace structlab::tests {
namespace {

// Twice the sum of 0 to 7, and for each of the eight, 1 + 100 from one file's `adjust` and 1 + 1000 from the other's.
constexpr const char* project_output = "halved 100\nsides 4\ntotal 8872\n";

fs::path project() { return root() / "tests/programs/project"; }

// A copy to build in, under a name that a shell would trip on.
struct ProjectCopy {
    ProjectCopy() { fs::copy(project(), folder, fs::copy_options::recursive); }

    [[nodiscard]] base::Finished run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), toolchain::program_folder() / "structlab");
        return base::run_command({.arguments = arguments, .folder = folder});
    }

    ScratchFolder scratch;
    fs::path folder = scratch.path() / "my lab (2)";
};

void check_mistake_is_named(const base::Finished& explained) {
    INFO(explained.output << explained.errors);
    const nlohmann::json finding = nlohmann::json::parse(explained.output).at("findings").at(0);
    CHECK(finding["code"] == "host-pointer-in-kernel");
    CHECK(finding["symptom"]["file"] == "src/kernels.cu");
    CHECK(finding["symptom"]["line"] == 13);
    CHECK_THAT(finding.dump(), ContainsSubstring("src/main.cpp"));
}

}  // namespace

TEST_CASE("Device code, function pointers and virtual calls link across a list of files, or a folder", "[projects]") {
    const ProjectCopy copy;
    const auto from_folder = copy.run({"run", "."});
    CHECK(from_folder.errors.empty());
    CHECK(from_folder.output == project_output);
    check_mistake_is_named(copy.run({"explain", "--json", "--no-patch", ".", "broken"}));
    const std::vector<std::string> listed{"-I",           "include",    "src/kernels.cu", "src/library.cu",
                                          "src/main.cpp", "src/total.c"};
    const auto with = [&](std::vector<std::string> words, const std::vector<std::string>& after) {
        words.insert(words.end(), listed.begin(), listed.end());
        words.insert(words.end(), after.begin(), after.end());
        return copy.run(words);
    };
    CHECK(with({"run"}, {}).output == project_output);
    check_mistake_is_named(with({"explain", "--json", "--no-patch"}, {"--", "broken.cu"}));
    CHECK(with({"view", "--export", "step.txt"}, {"--", "broken"}).exit_code == 0);
    CHECK_THAT(read_file(copy.folder / "step.txt"), ContainsSubstring("samples.values"));

    const auto lacking = copy.run(
        {"explain", "-I", "include", "--nvcc-flag=-rdc=true", "src/main.cpp", "src/kernels.cu", "src/total.c"});
    CHECK_THAT(lacking.output, ContainsSubstring("src/kernels.cu:12") && ContainsSubstring("make_square"));
}

TEST_CASE("A struct that several files describe is one type, and their header one source", "[projects]") {
    const trace::Trace run = toolchain::record({.file = project()});
    CHECK(std::ranges::count(run.sources, (project() / "include/shapes.h").string(), &trace::Source::name) == 1);
    const analysis::Analysis result(run);
    CHECK(complaints(result).empty());
    CHECK(std::ranges::count_if(result.model.types(), [](const trace::Type* type) {
              return type->name == "Samples" && !type->on_device;
          }) == 1);
}

TEST_CASE("What follows a whole program is its arguments, unless -- says otherwise", "[projects]") {
    const ProjectCopy copy;
    write_file(copy.folder / "echo.cu",
               "#include <cstdio>\nint main(int count, char** words) {\n"
               "    for (int i = 1; i < count; ++i) std::printf(\"[%s]\", words[i]);\n"
               "    const int key = std::getchar();\n    return key == 'y';\n}\n");
    write_file(copy.folder / "other.c", "int unused;\n");
    CHECK(copy.run({"run", "echo.cu", "other.c", "-x"}).output == "[other.c][-x]");
    CHECK(copy.run({"run", "echo.cu", "x", "--", "y"}).output == "[x][--][y]");
    CHECK(copy.run({"run", "echo.cu", "other.c", "--", "other.c"}).output == "[other.c]");

    write_file(copy.folder / "answer", "y");
    base::run_command(
        {.arguments = {toolchain::program_folder() / "structlab", "view", "--export", "run.txt", "echo.cu"},
         .folder = copy.folder,
         .input = copy.folder / "answer"});
    CHECK_THAT(read_file(copy.folder / "run.txt"), ContainsSubstring("121"));
}

TEST_CASE("A folder's included sources are not compiled twice, and two programs are not one", "[projects]") {
    const ScratchFolder folder;
    write_file(folder.path() / "main.cpp",
               "using Number = int;\n#include \"part.cpp\"\nint main() { return part(); }\n");
    write_file(folder.path() / "part.cpp", "Number part() { return 7; }\n");
    CHECK(toolchain::record({.file = folder.path()}).exit_code == 7);
    write_file(folder.path() / "second.c", "int main() { return 0; }\n");
    CHECK_THROWS_WITH(toolchain::record({.file = folder.path()}),
                      ContainsSubstring("several programs") && ContainsSubstring("second.c"));
    for (std::size_t index = 0; index <= toolchain::most_sources; ++index)
        write_file(folder.path() / (std::to_string(index) + ".c"), "");
    CHECK_THROWS_WITH(toolchain::record({.file = folder.path()}), ContainsSubstring("too large"));
    CHECK_THROWS_WITH(toolchain::record({.file = project() / "include"}), ContainsSubstring("there is no .cu"));
}

TEST_CASE("An old course's Makefile builds a program that runs by itself and can be explained", "[projects]") {
    if (!is_on_path("make")) SKIP("skipped: make is not installed");
    const ProjectCopy copy;
    const auto built = copy.run({"build", "--", "make", "-s", "-j2", "test"});
    INFO(built.errors);
    CHECK(built.exit_code == 0);
    CHECK(built.output == project_output);
    check_mistake_is_named(copy.run({"explain", "--json", "./app", "broken"}));
    CHECK_THAT(read_file(copy.folder / "main.d"),
               ContainsSubstring("main.o: \\\n  src/main.cpp \\\n  include/shapes.h"));

    write_file(copy.folder / "src/main.cpp", "#include \"shapes.h\"\nint main() { return missing; }\n");
    CHECK_THAT(copy.run({"run", "./app"}).errors, ContainsSubstring("src/main.cpp has changed since ./app was built"));
    const auto failed = copy.run({"build", "--", "make", "-s"});
    CHECK(failed.exit_code == 2);
    CHECK_THAT(failed.errors, ContainsSubstring("src/main.cpp:2:21: error"));
    CHECK_THAT(copy.run({"explain", "/bin/true"}).errors, ContainsSubstring("was not built for the virtual device"));
}

TEST_CASE("CMake finds the stand-ins and a toolkit, and links device code from a static library", "[projects]") {
    const ProjectCopy copy;
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"build", "--", "cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"},
          {"build", "--", "cmake", "--build", "out"}}) {
        const auto built = copy.run(command);
        INFO(built.output << built.errors);
        REQUIRE(built.exit_code == 0);
    }
    CHECK(base::run_command({.arguments = {copy.folder / "out/app"}}).output == project_output);
    check_mistake_is_named(copy.run({"explain", "--json", "out/app", "broken"}));
}

}  // namespace structlab::tests
