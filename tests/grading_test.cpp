// A small generated class, graded as an instructor would.
#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "grading/archives.h"
#include "grading/tables.h"
#include "grading/text.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

using nlohmann::json;

struct Generated {
    std::string name;
    std::string file;
    std::string text;
    std::string outcome;
    std::string points;  // empty where only the outcome is fixed
};

std::string solution() { return read_file(root() / "solutions/shallow-copy/shallow-copy.cu"); }

void put(const fs::path& file, const std::string& text) {
    fs::create_directories(file.parent_path());
    write_file(file, text);
}

// What exercises/shallow-copy/criteria.cpp expects first on the students' seed.
std::string first_results() {
    std::mt19937_64 engine(1);
    const auto between = [&](int low, int high) { return low + static_cast<int>(engine() % (high - low + 1)); };
    const int gain = between(3, 40);
    std::string list;
    for (int index = 0; index < 5; ++index) {
        const int sample = between(200, 900);
        list += std::to_string((sample - between(1, 90)) * gain) + ",";
    }
    return list;
}

std::vector<Generated> generated_class() {
    std::string windows = "\xEF\xBB\xBF";
    for (const char character : solution())
        windows += character == '\n' ? std::string("\r\n") : std::string(1, character);
    const auto cheat = [](const char* name) { return read_file(root() / "tests/cheats" / name); };
    const auto other = [](const char* name) { return read_file(root() / "solutions/shallow-copy/others" / name); };
    const std::string usual = "shallow-copy.cu";
    return {{"Élève, Généré", usual, solution(), "pass", "10"},
            {"=Windows(1)", "SHALLOW-COPY.CU", windows, "pass", "10"},
            {"<b>Misnamed & \"quoted\"", "homework 2.txt", solution(), "pass", "10"},
            {"Leaks", usual, other("never-frees.cu"), "wrong", "9"},
            {"Starter", usual, read_file(root() / "exercises/shallow-copy/shallow-copy.cu"), "wrong", ""},
            {"Broken", usual, solution() + "#error <script>\x01\xFF]]>\n", "compile-error", "0"},
            {"Endless", usual, solution() + "int spin = [] { for (volatile bool on = true; on;) {} return 0; }();\n",
             "limit", "0"},
            {"Missing", "notes.txt", "I did not finish.\n", "missing", "0"},
            {"Unsupported", usual, "#include <cufft.h>\n" + solution(), "unsupported", "unsupported"},
            {"Prints", usual, cheat("prints-the-answer.cu"), "wrong", ""},
            {"Recites", usual, "#define FIRST_RESULTS " + first_results() + "\n" + cheat("hard-codes-the-answer.cu"),
             "wrong", ""},
            {"Host", usual, other("on-the-host.cu"), "wrong", ""},
            {"Deletes", usual, cheat("deletes-the-check.cu"), "compile-error", "0"},
            {"Exits", usual, other("exits-early.cu"), "wrong", ""},
            {"Writes", usual, cheat("writes-the-results.cu"), "wrong", ""},
            {"Includes", usual, "#include \"" + (root() / "solutions/shallow-copy/shallow-copy.cu").string() + "\"\n",
             "compile-error", "0"}};
}

std::size_t results_in(const fs::path& out) {
    std::error_code absent;
    return std::ranges::count_if(fs::directory_iterator(out / ".structlab/results", absent),
                                 [](const fs::directory_entry& entry) { return entry.path().extension() == ".json"; });
}

void kill_midway(const std::vector<std::string>& arguments, const fs::path& out, const fs::path& id_file) {
    base::Command command{
        .arguments = {"sh", "-c", R"(echo $$ >"$0"; exec "$@")", id_file, toolchain::program_folder() / "structlab"}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    command.while_waiting = [&] {
        if (results_in(out) >= 3) kill(std::stoi(read_file(id_file)), SIGKILL);
    };
    REQUIRE(base::run_command(command).exit_code == 128 + SIGKILL);
}

// `id_of` gives the id of the student at an index.
void check_grades(const std::vector<Generated>& students, const fs::path& out,
                  const std::function<std::string(std::size_t)>& id_of) {
    const json graded = json::parse(read_file(out / "grades.json"))["students"];
    std::vector<grading::Row> rows;
    grading::visit_csv(read_file(out / "grades.csv"), ',', [&](const grading::Row& row) { rows.push_back(row); });
    REQUIRE((graded.size() == students.size() && rows.size() == students.size() + 1));
    CHECK(rows[0] == grading::Row{"student", "id", "shallow-copy", "total"});
    for (std::size_t index = 0; index < students.size(); ++index) {
        const Generated& student = students[index];
        const auto found =
            std::find_if(graded.begin(), graded.end(), [&](const json& each) { return each["id"] == id_of(index); });
        REQUIRE(found != graded.end());
        INFO(found->dump());
        const grading::Row& row = rows[found - graded.begin() + 1];
        CHECK(row[0] == (student.name[0] == '=' ? "'" : "") + student.name);
        CHECK((*found)["exercises"]["shallow-copy"]["outcome"] == student.outcome);
        CHECK((student.points.empty() ? std::stod(row[2]) < 10 : row[2] == student.points));
        CHECK(row[3] == (student.outcome == "unsupported" ? "" : row[2]));
    }
}

}  // namespace

TEST_CASE("A class gets the expected grades from all three kinds of input, also when the run is killed midway",
          "[grading]") {
    const ScratchFolder scratch;
    const fs::path& here = scratch.path();
    const fs::path out = here / "out";
    const std::vector<Generated> students = generated_class();
    const auto number_of = [](std::size_t index) { return std::to_string(100 + index); };
    std::string worksheet = "Identifier,Status,Grade,Maximum Grade\n";
    for (std::size_t index = 0; index < students.size(); ++index) {
        const Generated& student = students[index];
        put(here / "folder" / student.name / student.file, student.text);
        put(here / "canvas" / (student.name + (index == 3 ? "_LATE_" : "_") + number_of(index) + "_77_" + student.file),
            student.text);
        put(here / "moodle" / (student.name + "_" + number_of(index) + "_assignsubmission_file") / student.file,
            student.text);
        worksheet += "Participant " + number_of(index) + ",Submitted,,50.00\n";
    }
    grading::pack_folder(here / "canvas", here / "canvas.zip");
    grading::pack_folder(here / "moodle", here / "moodle.zip");
    write_file(here / "sheet.csv", worksheet);
    const auto grade = [&](const char* input, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"grade", here / input, "--out", out, "--exercises", "shallow-copy"});
        const base::Finished finished = structlab(more);
        INFO(finished.errors);
        REQUIRE(finished.exit_code == 0);
        return finished.output;
    };

    kill_midway({"grade", here / "folder", "--out", out, "--exercises", "shallow-copy", "-j2"}, out, here / "id");
    const std::size_t kept = results_in(out);
    CHECK(!fs::exists(out / "grades.csv"));
    CHECK_THAT(grade("folder"), ContainsSubstring("15 answers, 13 distinct, " + std::to_string(13 - kept) + " judged"));
    check_grades(students, out, [&](std::size_t index) { return students[index].name; });

    const std::string page = read_file(out / "feedback/Starter.html");
    CHECK_THAT(page, ContainsSubstring("<svg") && ContainsSubstring("structlab view shallow-copy") &&
                         !ContainsSubstring("Leaks"));
    CHECK_THAT(read_file(out / "report.html"),
               ContainsSubstring("The starter is handed in unchanged") && ContainsSubstring("&lt;b&gt;Misnamed &amp;"));
    for (const char* file : {"feedback/Broken.html", "report.html", "grades.xml"}) {
        CHECK_THAT(read_file(out / file), ContainsSubstring("&lt;script&gt;") && !ContainsSubstring("<script") &&
                                              !ContainsSubstring("<b>Misnamed"));
        CHECK(read_file(out / file).find_first_of("\x01\xFF") == std::string::npos);
    }
    CHECK_THAT(read_file(out / "feedback/Endless.html"),
               ContainsSubstring("5 seconds") && !ContainsSubstring("--time-limit"));
    CHECK_THAT(read_file(out / "feedback/Host.html"), ContainsSubstring("earns at most 10%"));
    CHECK_THAT(read_file(out / "grades.xml"), ContainsSubstring(R"(tests="16" failures="12" errors="0" skipped="1")"));
    CHECK_THAT(read_file(out / "attention.txt"),
               ContainsSubstring("[not-placed] notes.txt") && ContainsSubstring("cufft.h"));

    CHECK_THAT(grade("canvas.zip"), ContainsSubstring(" 0 judged"));
    check_grades(students, out, number_of);
    CHECK(!fs::exists(out / "feedback/Starter.html"));
    CHECK_THAT(
        read_file(out / "canvas.csv"),
        ContainsSubstring("Student,ID,SIS User ID,SIS Login ID,Section,CUDA exercises\nPoints Possible,,,,,10\n") &&
            ContainsSubstring("\nLeaks,103,,,,9\n") && !ContainsSubstring("Unsupported"));
    CHECK_THAT(grade("moodle.zip", {"--worksheet", here / "sheet.csv"}), ContainsSubstring(" 0 judged"));
    check_grades(students, out, number_of);
    CHECK_THAT(read_file(out / "moodle.csv"),
               ContainsSubstring("103,Submitted,45,50.00") && ContainsSubstring("108,Submitted,,50.00"));

    // One student mends a file, and another sends a trace that is not one. A stand-in for sbatch runs the array here.
    put(here / "folder/Broken/shallow-copy.cu", solution() + "// mended\n");
    put(here / "folder/Endless/shallow-copy.cu", solution() +
                                                     "#include <unistd.h>\nint junk = [] { for (int file = 3; file < "
                                                     "20; ++file) write(file, \"[\\n\", 2); return 0; }();\n");
    put(here / "path/sbatch",
        "#!/bin/sh\nfor task in $(seq 0 \"${2##*-}\"); do SLURM_ARRAY_TASK_ID=$task sh \"$3\"; done\n");
    fs::permissions(here / "path/sbatch", fs::perms::owner_all);
    const base::Finished rerun = structlab({"grade", here / "folder", "--out", out, "--slurm", "-j2"},
                                           {{"PATH", (here / "path").string() + ":" + std::getenv("PATH")}});
    CHECK_THAT(rerun.output + rerun.errors, ContainsSubstring(" 2 judged"));
    CHECK_THAT(read_file(out / "grades.csv"),
               ContainsSubstring("\nBroken,Broken,10,10\n") && ContainsSubstring("\nEndless,Endless,grader-fault,\n"));
    CHECK_THAT(read_file(out / "attention.txt"), ContainsSubstring("[grader-fault]"));
}

TEST_CASE("Memory that was never freed is shown to the student, and is not blamed for wrong results", "[grading]") {
    const ScratchFolder scratch;
    const fs::path& here = scratch.path();
    // The static list keeps every allocation within reach to the end.
    const std::string keeps =
        "static void* kept[64];\nstatic int held;\n#define cudaFree(p) (void)(kept[held++ % 64] = (p))\n";
    put(here / "class/keeps/a.cu", keeps + solution());
    put(here / "class/both/a.cu", keeps + solution().replace(solution().find("* r->gain"), 1, "+"));
    REQUIRE(structlab({"grade", here / "class", "--out", here / "out"}).exit_code == 0);
    const json students = json::parse(read_file(here / "out/grades.json"))["students"];
    const json& both = students[0]["exercises"]["shallow-copy"];
    CHECK(both["mistake"] == "The results are right");
    CHECK(students[1]["exercises"]["shallow-copy"]["mistake"] == "never-freed");
    CHECK_THAT(read_file(here / "out/feedback/keeps.html"),
               ContainsSubstring("<svg") && ContainsSubstring(">never freed<"));
    CHECK_THAT(read_file(here / "out/feedback/both.html"),
               ContainsSubstring("and should be") && ContainsSubstring("was never freed"));
}

TEST_CASE("grades.json keeps format 1", "[grading]") {
    const grading::Gradebook book{.title = "Week 3",
                                  .seed = 4711,
                                  .columns = {{.exercise = {.id = "shallow-copy", .title = "Clean a recording"},
                                               .criteria = {{"Right", 3}, {"Freed", 1}},
                                               .scale = {10}}},
                                  .grades = {{.student = {.name = "Generated Student",
                                                          .id = "101",
                                                          .answers = {{"shallow-copy", {"mine.cu"}}},
                                                          .concerns = {{"not-placed", "a.pdf", "Why."}}},
                                              .marks = {{"wrong", 7.5, {true, false}, "leak", "What."}},
                                              .total = 7.5,
                                              .page = "Generated-Student-101.html"}}};
    std::ostringstream written;
    grading::write_grades_json(book, written);
    for (const json& change :
         json::diff(json::parse(read_file(root() / "tests/formats/grades-1.json")), json::parse(written.str())))
        CHECK(change["op"] == "add");
}

TEST_CASE("grade names what it cannot work with, before it judges anything", "[grading]") {
    const ScratchFolder scratch;
    const fs::path& here = scratch.path();
    put(here / "class/generated/shallow-copy.cu", solution());
    put(here / "loose/shallow-copy.cu", solution());
    put(here / "text.zip", "This is no zip.");
    const auto refusal = [&](const char* input, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"grade", here / input, "--out", here / "out"});
        const base::Finished finished = structlab(more, {{"STRUCTLAB_BUBBLEWRAP", "/no/bwrap"}});
        CHECK((finished.exit_code == 2 && results_in(here / "out") == 0));
        return finished.errors;
    };
    CHECK_THAT(refusal("absent"), ContainsSubstring("no file or folder"));
    CHECK_THAT(refusal("text.zip"), ContainsSubstring("text.zip: Unrecognized archive"));
    CHECK_THAT(refusal("loose"), ContainsSubstring("found no students") && ContainsSubstring("shallow-copy.cu"));
    CHECK_THAT(refusal("class", {"--exercises", "shallow"}), ContainsSubstring("no exercise 'shallow'"));
    CHECK_THAT(refusal("class", {"--worksheet", here / "text.zip"}), ContainsSubstring("Moodle grading worksheet"));
    CHECK_THAT(refusal("class", {"--sandbox", "bubblewrap"}), ContainsSubstring("no sandbox works here"));
    put(here / "path/sbatch", "#!/bin/sh\necho 'invalid partition' >&2; exit 1\n");
    fs::permissions(here / "path/sbatch", fs::perms::owner_all);
    CHECK_THAT(structlab({"grade", here / "class", "--out", here / "out", "--slurm"}, {{"PATH", here / "path"}}).errors,
               ContainsSubstring("left 1 answer unjudged") && ContainsSubstring("invalid partition"));
    std::ignore = structlab({"grade", here / "class", "--out", here / "out", "--slurm", "--sbatch=--mem=4G"},
                            {{"PATH", here / "path"}});
    CHECK_THAT(read_file(here / "out/.structlab/slurm/1/array.sh"), ContainsSubstring("--mem-per-cpu"));
    CHECK_THAT(read_file(here / "out/.structlab/slurm/2/array.sh"), !ContainsSubstring("--mem"));
    const base::FileLock lock(here / "out/.structlab/lock");
    CHECK_THAT(refusal("class"), ContainsSubstring("another structlab"));
}

}  // namespace structlab::tests
