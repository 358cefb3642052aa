// Broken programs and their correct twins: tests/cases and the batches in tests/shapes.
#include <algorithm>
#include <catch2/generators/catch_generators_range.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/report.h"
#include "fixing/fixes.h"
#include "tests/support/bundle.h"
#include "tests/support/expected.h"
#include "tests/support/pictures.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

// Compiling takes nearly all the time, so the default run has a fixed share of each batch of shapes.
std::vector<fs::path> shapes_in(const char* batch) {
    constexpr std::size_t one_in = 8;
    const std::set<fs::path> all(fs::directory_iterator(root() / "tests/shapes" / batch), fs::directory_iterator());
    std::vector<fs::path> chosen;
    for (std::size_t index = 0; const fs::path& path : all) {
        if (index++ % one_in == 0 || wants_all_tests()) chosen.push_back(path);
    }
    return chosen;
}

// By their paths in tests/shapes.
std::map<std::string, std::string> recorded_shapes() {
    std::map<std::string, std::string> records;
    for (const std::string& record : split(read_file(root() / "tests/hardware/shapes.h100.txt"), "## "))
        records[record.substr(0, record.find('\n'))] = record.substr(record.find('\n') + 1);
    return records;
}

std::string output_and_status(const analysis::Analysis& run) {
    return run.trace.standard_output + "exit " + std::to_string(run.trace.exit_code) + "\n";
}

void check_case(const fs::path& folder, const std::shared_ptr<analysis::Analysis>& good) {
    INFO(folder.filename());
    const nlohmann::json label = nlohmann::json::parse(read_file(folder / "case.json"));
    const auto bad = analyse({.file = folder / "bad.cu"});
    INFO(complaints(*good) << good->trace.compiler_output << complaints(*bad));
    CHECK(good->status == analysis::Status::clean);
    CHECK(good->trace.exit_code == 0);
    const auto records = recorded_shapes();
    if (const auto record = records.find(folder.lexically_relative(root() / "tests/shapes") / "good.cu");
        record != records.end())
        CHECK(output_and_status(*good) == record->second);
    if (label.contains("h100")) {
        CHECK(good->trace.standard_output == label["h100"]["good"]["stdout"].get<std::string>());
        if (label["h100"]["bad"].is_object() && !label.contains("bad_output_varies"))
            CHECK(bad->trace.standard_output == label["h100"]["bad"]["stdout"].get<std::string>());
        if (label["h100"]["bad"].is_object()) CHECK(bad->trace.exit_code == label["h100"]["bad"]["exit"].get<int>());
    }
    check_pictures(*bad);
    check_expected(folder / "expected.txt", report_of(*bad, folder));
    REQUIRE(!bad->findings.empty());
    const analysis::Finding& first = bad->findings.front();
    CHECK(first.severity != analysis::Severity::note);
    CHECK(fs::path(bad->trace.sources[first.cause.file].name).filename() == label.value("cause_file", "bad.cu"));
    CHECK(std::ranges::count(label["cause_lines"].get<std::vector<std::uint32_t>>(), first.cause.line) == 1);
}

// A twin with a header of its own is compiled by itself.
void check_cases(const std::vector<fs::path>& folders) {
    std::vector<std::vector<fs::path>> twins;
    for (const fs::path& folder : folders) {
        if (read_file(folder / "good.cu").find("#include \"") == std::string::npos)
            twins.push_back({folder / "good.cu"});
    }
    Bundle bundle(twins);
    for (std::size_t next = 0; const fs::path& folder : folders) {
        const bool is_bundled = next < twins.size() && twins[next].front().parent_path() == folder;
        check_case(folder, is_bundled ? bundle.analyse(next++) : analyse({.file = folder / "good.cu"}));
    }
}

std::vector<fs::path> shapes_in(std::initializer_list<const char*> batches) {
    std::vector<fs::path> all;
    for (const char* batch : batches) std::ranges::copy(shapes_in(batch), std::back_inserter(all));
    return all;
}

}  // namespace

TEST_CASE("Each recorded case gets its cause, and its twin nothing", "[cases][expected]") {
    check_cases(folders_in(root() / "tests/cases"));
}

TEST_CASE("The first three batches of other shapes", "[cases][shapes][expected]") {
    check_cases(shapes_in({"first", "second", "third"}));
}

TEST_CASE("The later batches of other shapes, whose twins print what an H100 did", "[cases][shapes][expected]") {
    const std::vector<fs::path> folders = shapes_in({"fourth", "fifth", "sixth"});
    for (const fs::path& folder : folders)
        CHECK(recorded_shapes().contains(folder.lexically_relative(root() / "tests/shapes") / "good.cu"));
    check_cases(folders);
}

TEST_CASE("Correct programs of many shapes print what an H100 did, and are not accused", "[cases][shapes][hardware]") {
    const auto records = recorded_shapes();
    CHECK(records.size() == 140);
    const char* batch = GENERATE("correct", "correct-flows");
    for (const fs::path& program : shapes_in(batch)) {
        const auto run = analyse({.file = program});
        INFO(program.filename() << complaints(*run));
        CHECK(output_and_status(*run) == records.at(batch / program.filename()));
        CHECK(run->status == analysis::Status::clean);
    }
}

TEST_CASE("Most recorded cases get a patch, after which they print what their twins do", "[cases][expected]") {
    if (!problem_with(toolchain::Sandbox::bubblewrap).empty() && !problem_with(toolchain::Sandbox::landlock).empty())
        SKIP("skipped: a sandbox does not work here");
    std::string text;
    for (const fs::path& folder : folders_in(root() / "tests/cases")) {
        const toolchain::Request request{.file = folder / "bad.cu"};
        const fixing::Fixes fixes = fixing::try_fixes(request, *analyse(request));
        if (!fixes.patched) continue;
        INFO(folder << "\n" << fixes.diff);
        const nlohmann::json label = nlohmann::json::parse(read_file(folder / "case.json"));
        CHECK(fixes.patched->trace.standard_output == label["h100"]["good"]["stdout"].get<std::string>());
        text += "## " + folder.filename().string() + "\n";
        for (const std::string& line : split(fixes.diff, "\n")) {
            if ((line.starts_with('+') || line.starts_with('-')) && !line.ends_with("bad.cu")) text += line + "\n";
        }
    }
    CHECK(2 * split(text, "## ").size() >= folders_in(root() / "tests/cases").size());
    check_expected(root() / "tests/reports/patches.txt", text);
}

TEST_CASE("A finding names the field or variable", "[cases]") {
    const auto path_in = [](const char* name) {
        return analyse({.file = root() / "tests/cases" / name / "bad.cu"})->findings.at(0).path;
    };
    CHECK(path_in("two-levels-one-copied") == "staged.list[1].points");
    CHECK(path_in("one-element-allocated") == "d_rays");
    CHECK(path_in("malloc-into-device-field") == "dev[0].steps");
    CHECK(path_in("constant-array-of-pointers") == "knots[1]");
}

TEST_CASE("Correct programs that look suspicious get no complaint", "[cases]") {
    for (const char* name :
         {"padding", "pool", "patched-field", "other-half", "event", "polling", "warm-up", "threads"}) {
        const auto run = analyse_case("correct.cu", name);
        INFO(name << "\n" << complaints(*run));
        CHECK(run->status == analysis::Status::clean);
        CHECK(run->trace.standard_output == "2\n");
    }
}

}  // namespace structlab::tests
