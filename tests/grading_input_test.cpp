// What grading reads: names, archives, worksheets and assignment files. Nothing here is compiled.
#include <algorithm>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <climits>
#include <random>
#include <sstream>

#include "grading/archives.h"
#include "grading/recognition.h"
#include "grading/worksheet.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

using namespace grading;

const course::Course& the_course() {
    static const course::Course course = course::load_course(root());
    return course;
}

std::string made_of(std::mt19937& random, const std::vector<std::string>& pieces, int fewest) {
    std::string text;
    for (auto count = fewest + random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
}

// libarchive will not write a harmful name, so `stand_in` is replaced in the finished zip by `name`, of the same
// length.
std::string zip_of(const std::map<std::string, std::string>& files, const std::string& stand_in = "",
                   const std::string& name = "") {
    const ScratchFolder scratch;
    for (const auto& [path, text] : files) {
        fs::create_directories((scratch.path() / "in" / path).parent_path());
        write_file(scratch.path() / "in" / path, text);
    }
    pack_folder(scratch.path() / "in", scratch.path() / "a.zip");
    std::string bytes = read_file(scratch.path() / "a.zip");
    while (!stand_in.empty() && bytes.find(stand_in) != std::string::npos)
        bytes.replace(bytes.find(stand_in), name.size(), name);
    return bytes;
}

struct Listed {
    explicit Listed(const Submissions& handed_in) {
        std::ranges::copy(handed_in.students, std::back_inserter(students));
        std::ranges::copy(handed_in.concerns, std::back_inserter(concerns));
    }
    std::vector<Student> students;
    std::vector<Concern> concerns;
};

Listed handed_in_of(const std::string& zip) {
    const ScratchFolder scratch;
    write_file(scratch.path() / "class.zip", zip);
    return Listed(read_class(scratch.path() / "class.zip", the_course(), Store(scratch.path() / "store")));
}

std::string concerns_of(const std::vector<Concern>& concerns) {
    std::string text;
    for (const Concern& concern : concerns) text += concern.kind + " " + concern.subject + ": " + concern.text + "\n";
    return text;
}

std::string filled(const std::string& text, const std::string& column = "") {
    const ScratchFolder scratch;
    write_file(scratch.path() / "sheet.csv", text);
    Gradebook book{
        .columns = {{.scale = {20}}},
        .grades = {{.student = {Layout::moodle, "A", "11"}, .total = 15}, {.student = {Layout::moodle, "B", "12"}}}};
    std::ostringstream out;
    Worksheet(scratch.path() / "sheet.csv", column).fill_in(book, out);
    return out.str();
}

}  // namespace

TEST_CASE("Any name that Canvas or Moodle can make gives back its parts", "[grading]") {
    std::mt19937 random(7);
    for (int round = 0; round < 3000; ++round) {
        const std::string name = made_of(random, {"a", "é", "学", "_b", "x1", "late"}, 1);
        const std::string file = made_of(random, {"1_", "22_", "a", "_", "LATE_", " ", "-1"}, 0) + "f.cu";
        const std::string id = std::to_string(random() % 100000);
        const bool is_late = random() % 2 == 0;
        const Owner canvas = owner_of(name + (is_late ? "_LATE_" : "_") + id + "_987_" + file).value();
        REQUIRE(std::tie(canvas.name, canvas.id, canvas.file, canvas.is_late) == std::tie(name, id, file, is_late));
        const std::string full = name + made_of(random, {" ", ",", "_12", "_3_4_", "'"}, 0);
        const Owner moodle =
            owner_of(full + "_" + id + "_assignsubmission_file" + std::array{"/", "_/", "_"}[round % 3] + file).value();
        REQUIRE(std::tie(moodle.name, moodle.id, moodle.file) == std::tie(full, id, file));
        REQUIRE((canvas.layout == Layout::canvas && moodle.layout == Layout::moodle));
        REQUIRE_NOTHROW(owner_of(
            made_of(random, {"_", "/", "1", "99999999999999999999", "_assignsubmission_", "anon", "LATE", ".zip"}, 0)));
    }
    const Owner anonymous = owner_of("LATE_anon_aB3x_55_a.cu").value();
    CHECK((anonymous.id == "aB3x" && anonymous.is_late && anonymous.file == "a.cu"));
    CHECK(owner_of("generated.zip")->id == "generated");
    CHECK(!owner_of("shallow-copy.cu"));
}

TEST_CASE("A Canvas group whose name ends in a number is told from a file whose name starts with one", "[grading]") {
    const Owner group = owner_of("team_1_4711_98765_a.cu").value();
    CHECK((group.name == "team_1" && group.id == "4711" && group.file == "a.cu" && group.other_id == "1"));
    CHECK(group.return_name == "feedback_4711_98765_");
    CHECK(owner_of("team_1_LATE_4711_98765_a.cu")->id == "4711");
    CHECK(owner_of("s_4711_98765_1_a.cu")->file == "1_a.cu");
    CHECK(owner_of("s_4711_98765_20261234_a.cu")->id == "4711");
    const Owner known = owner_of("s_12_4711_98765_a.cu", [](const std::string& id) { return id == "12"; }).value();
    CHECK((known.id == "12" && known.other_id.empty()));
    CHECK(handed_in_of(zip_of({{"alpha_1_4711_98765_a.cu", ""}, {"beta_1_4712_98766_a.cu", ""}})).students.size() == 2);
}

TEST_CASE("Dates and spans are read as Moodle writes them, and come back from their own text", "[grading]") {
    const Seconds moment = moment_of(2026, 10, 5, 23, 59).value();
    for (const char* text : {"Monday, 5 October 2026, 11:59 PM", "Monday, October 5, 2026, 11:59 PM",
                             "5 October 2026, 23:59", "2026-10-05T23:59:30", "2026-10-05"})
        CHECK(moment_in(text) == moment);
    CHECK(moment_in("Tuesday, 6 October 2026, 12:00 AM") == moment + one_minute);
    for (const char* text :
         {"", "-", "05/10/2026", "05/10/26 10:00", "2026-02-30", "Montag, 5. Oktober 2026, 23:59", "2026-10-05 24:00"})
        CHECK(!moment_in(text));
    CHECK(span_in("1 day 2 hours") == 26 * one_hour);
    CHECK(span_in("5 mins 1 sec") == 301);
    std::mt19937 random(3);
    for (int round = 0; round < 3000; ++round) {
        const Seconds any = static_cast<Seconds>(random() % 60'000'000) * one_minute;
        REQUIRE(moment_in(moment_text(any)) == any);
        const Seconds span = 1 + random() % (9 * one_day);
        REQUIRE((span_in(span_text(span)) <= span && span_in(span_text(span)) > span - one_hour));
        const std::string junk = made_of(random, {"9999", "99999999999", "0", " ", "-", "may", "pm", "day", "\xFF"}, 0);
        REQUIRE_NOTHROW((moment_in(junk), span_in(junk)));
    }
}

TEST_CASE("A late penalty grows with the delay, and an unknown delay costs no more than any known one", "[grading]") {
    std::mt19937 random(5);
    const Seconds due = moment_of(2026, 10, 5, 23, 59).value();
    for (int round = 0; round < 3000; ++round) {
        const LatePolicy policy{due, random() % 3 * 10.0, random() % 3 * 10.0, 20.0 + random() % 81,
                                static_cast<Seconds>(random() % 2) * one_hour};
        const Seconds by = 1 + random() % (9 * one_day);
        const double percent = lateness_of(policy, {.handed_in = due + by})->percent;
        REQUIRE(percent <= std::min(lateness_of(policy, {.handed_in = due + by + 1})->percent, policy.most_percent));
        REQUIRE(lateness_of(policy, {.late_by = by})->percent == percent);
        REQUIRE(lateness_of(policy, {.is_marked_late = true})->percent <= percent);
        REQUIRE(!lateness_of(policy, {.late_by = by, .extension = due + by})->is_late);
        REQUIRE(!lateness_of(policy, {.handed_in = due + by, .platform_due = due + by})->is_late);
    }
    const LatePolicy daily{.due = due, .percent_per_day = 10};
    CHECK(lateness_of(daily, {.handed_in = due + one_day})->percent == 10);
    CHECK(lateness_of(daily, {.handed_in = due + one_day + one_minute})->percent == 20);
    CHECK(!lateness_of(daily, {}));
}

TEST_CASE("A damaged file in the class's zip is named, and harms no one else", "[grading]") {
    const std::string right = the_course().exercise("shallow-copy").solution_text();
    const std::string whole =
        zip_of({{"a/shallow-copy.cu", right}, {"b/shallow-copy.cu", right}, {"c/shallow-copy.cu", right}});
    const std::size_t name = whole.find("b/shallow-copy.cu");
    for (std::size_t at = name + 60; at < name + 400; at += 17) {
        const Listed handed_in = handed_in_of(std::string(whole).replace(at, 8, 8, '\xFF'));
        REQUIRE(handed_in.students.size() == 3);
        CHECK((handed_in.students[1].has_damaged_file && handed_in.students[1].answers.empty()));
        CHECK_THAT(concerns_of(handed_in.students[1].concerns),
                   ContainsSubstring("refused shallow-copy.cu: It cannot be read"));
        CHECK(handed_in.students[2].answers.at("shallow-copy").stored ==
              handed_in.students[0].answers.at("shallow-copy").stored);
    }
    // Its header: the file is read after all, or else it is named.
    for (std::size_t at = name - 30; at < name + 40; ++at) {
        INFO("byte " << at + 30 - name << " of the header");
        const Listed handed_in = handed_in_of(std::string(whole).replace(at, 3, 3, '\xEE'));
        REQUIRE((handed_in.students.size() == 3 && handed_in.students[1].id == "b"));
        const std::string stored = handed_in.students[0].answers.at("shallow-copy").stored;
        CHECK(handed_in.students[2].answers.at("shallow-copy").stored == stored);
        CHECK((handed_in.students[1].has_damaged_file ||
               (handed_in.students[1].answers.contains("shallow-copy") &&
                handed_in.students[1].answers.at("shallow-copy").stored == stored)));
    }
    CHECK_THROWS_WITH(handed_in_of(whole.substr(0, whole.size() / 2)), ContainsSubstring("cut off"));
}

TEST_CASE("An answer has the same files from a folder, a zip, Canvas and Moodle as in check", "[grading]") {
    const course::Exercise& exercise = the_course().exercise("shallow-copy");
    const std::string main = "#include \"lib/mine.h\"\n" + exercise.solution_text();
    const std::string header = "#include \"more.cuh\"\n";
    const course::AnswerFiles expected{
        {"shallow-copy.cu", main}, {"lib/mine.h", header}, {"lib/more.cuh", "int more;\n"}};
    const std::map<std::string, std::string> own{
        {"w/hw.cu", main}, {"w/lib/mine.h", header}, {"w/lib/more.cuh", "int more;\r\n"}};
    std::map<std::string, std::string> files{{"zipped.zip", zip_of(own)},
                                             {"canvas_1_10_shallow-copy-2.cu", main},
                                             {"canvas_1_11_mine-1.h", header},
                                             {"canvas_1_12_more.cuh", "int more;\n"}};
    for (const auto& [path, text] : own)
        files.insert({{"folder/" + path, text}, {"Moodle_7_assignsubmission_file/" + path, text}});
    const ScratchFolder scratch;
    write_file(scratch.path() / "class.zip", zip_of(files));
    const Store store(scratch.path() / "store");
    const Listed handed_in(read_class(scratch.path() / "class.zip", the_course(), store));
    REQUIRE(handed_in.students.size() == 4);
    for (const Student& student : handed_in.students) {
        INFO(student.name);
        CHECK(store.files(student.answers.at(exercise.id).stored, exercise) == expected);
        CHECK(concerns_of(student.concerns).empty());
    }
}

TEST_CASE("What Autolab has renamed is taken for what it is", "[grading]") {
    const std::string right = the_course().exercise("shallow-copy").solution_text();
    const ScratchFolder scratch;
    const Store store(scratch.path() / "store");
    for (const auto& [name, bytes] : {std::pair("handin.zip", right), {"handin.c", zip_of({{"a.cu", right}})}}) {
        write_file(scratch.path() / name, bytes);
        CHECK(store.answer(
                  read_student(scratch.path() / name, the_course(), store).answers.at("shallow-copy").stored) == right);
    }
}

TEST_CASE("Any text stays text in CSV, markup and file names", "[grading]") {
    std::mt19937 random(11);
    for (int round = 0; round < 3000; ++round) {
        Row row(2 + random() % 3);
        for (std::string& cell : row)
            cell = made_of(random,
                           {"a", "é", "\"", ",", ";", "\n", "\r", "\t", " ", "=", "+", "-", "@", "<", "&", "\x01",
                            "\xFF", "/", ".."},
                           0);
        std::vector<Row> read;
        visit_csv(csv_line(row), ',', [&](const Row& each) { read.push_back(each); });
        REQUIRE((read.size() == 1 && read[0].size() == row.size()));
        for (std::size_t index = 0; index < row.size(); ++index) {
            const std::string& cell = read[0][index];
            REQUIRE((cell == printable(row[index]) || cell == "'" + printable(row[index])));
            REQUIRE((cell.empty() || std::string("=+@").find(cell[0]) == std::string::npos));
            REQUIRE(escaped(row[index]).find_first_of("<>\"'\x01\r\xFF") == std::string::npos);
            REQUIRE(file_name_from(row[index]).find_first_of("/.\"<& \n") == std::string::npos);
        }
    }
    CHECK(csv_line({"-2+3", "-", "-1.5", " =A1"}) == "'-2+3,-,-1.5,' =A1\n");
}

TEST_CASE("Every starter and solution is recognised by its content alone, and a driver is no answer", "[grading]") {
    const Recogniser recogniser(the_course().exercises);
    for (const course::Exercise& exercise : the_course().exercises) {
        INFO(exercise.id);
        CHECK(recogniser.recognise("homework.txt", read_file(exercise.solution) + "__global__").exercise ==
              exercise.id);
        CHECK(recogniser.recognise("homework.cu", read_file(exercise.starter)).exercise == exercise.id);
        CHECK(recogniser.recognise(exercise.id + "-driver.cu", read_file(exercise.driver)).is_given);
        CHECK(recogniser.recognise(exercise.id + "-1.cu", "").exercise == exercise.id);
        if (!fs::exists(exercise.solution.parent_path() / "others")) continue;
        for (const fs::directory_entry& other : fs::directory_iterator(exercise.solution.parent_path() / "others"))
            CHECK(recogniser.recognise(exercise.id + ".cu", read_file(other)).exercise == exercise.id);
    }
    CHECK(recogniser.recognise("sizeof-pointer.cu", the_course().exercise("shallow-copy").solution_text()).exercise ==
          "shallow-copy");
    for (const course::Lesson& lesson : the_course().lessons)
        CHECK(recogniser.recognise("fixed.cu", read_file(lesson.program(true))).exercise.empty());
}

TEST_CASE("Of several files, the student's latest own work is graded, and the choice is listed", "[grading]") {
    const course::Exercise& exercise = the_course().exercise("shallow-copy");
    const std::string right = exercise.solution_text();
    const Listed handed_in =
        handed_in_of(zip_of({{"download/a_1_10_shallow-copy.cu", right + "// first\n"},
                             {"download/a_1_11_shallow-copy-1.cu", right},
                             {"download/b_2_12_work.zip", zip_of({{"w/shallow-copy.cu", read_file(exercise.starter)},
                                                                  {"w/mine.cu", right},
                                                                  {"w/driver.cu", read_file(exercise.driver)},
                                                                  {"w/backups/shallow-copy-1.cu", right + "\n"},
                                                                  {"w/progress.json", "{}"},
                                                                  {"__MACOSX/w/._mine.cu", "x"}})},
                             {"download/c_3_13_shallow-copy.cu", std::string("i\0n\0", 4)},
                             {"download/index.html", ""}}));
    REQUIRE(handed_in.students.size() == 3);
    CHECK(handed_in.students[0].answers.at("shallow-copy").file == "shallow-copy-1.cu");
    CHECK_THAT(concerns_of(handed_in.students[0].concerns), ContainsSubstring("several-answers shallow-copy.cu"));
    CHECK(handed_in.students[1].answers.at("shallow-copy").file == "work.zip/w/mine.cu");
    CHECK(concerns_of(handed_in.students[1].concerns).empty());
    CHECK_THAT(concerns_of(handed_in.students[2].concerns), ContainsSubstring("UTF-16"));
    CHECK_THAT(concerns_of(handed_in.concerns), ContainsSubstring("not-placed download/index.html"));
}

TEST_CASE("A student's files are brought together from anywhere in a download", "[grading]") {
    const auto answer = [](const char* id) { return the_course().exercise(id).solution_text(); };
    const Listed handed_in = handed_in_of(zip_of({{"b_1_10_one.cu", answer("shallow-copy")},
                                                  {"b_12_11_one.cu", answer("static-member")},
                                                  {"a_2_12_one.cu", answer("static-member")},
                                                  {"b_LATE_1_13_two.cu", answer("nested-structs")}}));
    REQUIRE(handed_in.students.size() == 3);
    CHECK((handed_in.students[0].id == "2" && handed_in.students[1].id == "1" && handed_in.students[2].id == "12"));
    CHECK((handed_in.students[1].answers.size() == 2 && handed_in.students[1].timing.is_marked_late));
    CHECK((handed_in.students[2].answers.size() == 1 && !handed_in.students[2].timing.is_marked_late));
}

TEST_CASE("An archive that escapes or expands without bound is refused by name, and harms no one else", "[grading]") {
    const std::string right = the_course().exercise("shallow-copy").solution_text();
    std::string nested = zip_of({{"a.cu", right}});
    for (int depth = 0; depth < 3; ++depth) nested = zip_of({{"inner.zip", nested}});
    const std::string zeros = zip_of({{"zeros", std::string(8 << 20, '\0')}});
    std::map<std::string, std::string> copies;
    for (int copy = 0; copy < 40; ++copy) copies[std::to_string(copy) + ".zip"] = zeros;
    const Listed handed_in =
        handed_in_of(zip_of({{"a/up.zip", zip_of({{"a.cu", right}, {"QQ/QQ/x.cu", right}}, "QQ/QQ/", "../../")},
                             {"b/deep.zip", nested},
                             {"c/wide.zip", zip_of(copies)},
                             {"d/cut.zip", nested.substr(0, 100)},
                             {"e/shallow-copy.cu", right + std::string(1 << 20, ' ')},
                             {"f/shallow-copy.cu", right},
                             {"ZZZZZZ/shallow-copy.cu", right}},
                            "ZZZZZZ/", "f/.././"));
    REQUIRE(handed_in.students.size() == 6);
    const std::array words{"up.zip: The archive was refused: its entry ../../x.cu",
                           "deep.zip: The archive was refused: it holds archives",
                           "wide.zip: The archive was refused: it expands", "refused cut.zip", "limit of 1 MiB"};
    for (std::size_t index = 0; index < words.size(); ++index) {
        CHECK_THAT(concerns_of(handed_in.students[index].concerns), ContainsSubstring(words[index]));
        CHECK(handed_in.students[index].answers.empty());
    }
    CHECK(handed_in.students[5].answers.size() == 1);
    CHECK_THAT(concerns_of(handed_in.concerns), ContainsSubstring("refused f/.././shallow-copy.cu"));
}

TEST_CASE("An archive of too many files is refused, and the list of those not placed is bounded", "[grading]") {
    std::map<std::string, std::string> files;
    for (int file = 0; file < 100; ++file) files[std::to_string(file) + ".txt"] = "";
    const std::string hundred = zip_of(files);
    std::map<std::string, std::string> copies;
    for (int copy = 0; copy < 100; ++copy) copies[std::to_string(copy) + ".zip"] = hundred;
    const Listed handed_in = handed_in_of(zip_of({{"a/many.zip", zip_of(copies)}, {"b/some.zip", hundred}}));
    CHECK_THAT(concerns_of(handed_in.students.at(0).concerns), ContainsSubstring("more than 10,000 files"));
    CHECK(handed_in.students.at(1).concerns.size() == 21);
    CHECK_THAT(concerns_of(handed_in.students[1].concerns), ContainsSubstring("80 more files"));
}

TEST_CASE("Odd names neither hide a student nor merge two", "[grading]") {
    const ScratchFolder scratch;
    for (const char* name : {". Generated_7_assignsubmission_file", "name\x81", "name\x94", ".git"})
        fs::create_directories(scratch.path() / "class" / name);
    const Listed handed_in(read_class(scratch.path() / "class", the_course(), Store(scratch.path() / "out/store")));
    REQUIRE(handed_in.students.size() == 3);
    CHECK((handed_in.students[0].id == "7" && handed_in.students[1].id != handed_in.students[2].id));
}

TEST_CASE("A link in a student's folder is not followed", "[grading]") {
    const ScratchFolder scratch;
    fs::create_directories(scratch.path() / "class/a");
    fs::create_symlink(root() / "solutions/shallow-copy/shallow-copy.cu", scratch.path() / "class/a/shallow-copy.cu");
    fs::create_symlink(root() / "solutions", scratch.path() / "class/a/all");
    const Listed handed_in(read_class(scratch.path() / "class", the_course(), Store(scratch.path() / "out/store")));
    CHECK((handed_in.students.at(0).answers.empty() && handed_in.students[0].concerns.size() == 2));
}

TEST_CASE("A file that cannot be reached is listed with the reason", "[grading]") {
    const ScratchFolder scratch;
    const std::string name(250, 'n');
    fs::path deep = scratch.path() / "class/a";
    while (deep.native().size() + 1 + name.size() < PATH_MAX) deep /= name;
    fs::create_directories(deep);
    REQUIRE(base::run_command({.arguments = {"touch", name}, .folder = deep}).exit_code == 0);
    const Listed handed_in(read_class(scratch.path() / "class", the_course(), Store(scratch.path() / "out/store")));
    CHECK_THAT(concerns_of(handed_in.students.at(0).concerns), ContainsSubstring("cannot be read: File name too long"));
}

TEST_CASE("A worksheet saved by a spreadsheet gives the same result as a clean one", "[grading]") {
    const std::string expected =
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\nParticipant 11,\"Élève, Généré\",75,100.00,-\n"
        "Participant 12,Held,3,100.00,-\nParticipant 13,Absent,,100.00,-\n";
    CHECK(filled("Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Last modified (grade)\"\n\"Participant "
                 "11\",\"Élève, Généré\",,100.00,-\n"
                 "\"Participant 12\",Held,3,100.00,-\n\"Participant 13\",Absent,,100.00,-") == expected);
    CHECK(filled("\xEF\xBB\xBFsep=;\r\nWeek 3;;;;\r\nIdentifier;Full name;Grade;Maximum Grade;Last modified "
                 "(grade)\r\nParticipant 11;Élève, Généré;;100.00;-\r\n"
                 ";;;;\r\nParticipant 12;Held;3;100.00;-\r\nParticipant 13;Absent;;100.00;-\r\n\r\n") == expected);
    CHECK(filled("ID\tName\tMatrikelnummer\tBewertung\tBestwertung\nTeilnehmer/in11\tA\t4711\t\t10,00\nTeilnehmer/"
                 "in12\tB\t4712\t\t10,00\n") ==
          "ID,Name,Matrikelnummer,Bewertung,Bestwertung\nTeilnehmer/in11,A,4711,7.5,\"10,00\"\nTeilnehmer/"
          "in12,B,4712,,\"10,00\"\n");

    const std::string ambiguous = "ID,Nom,Groupe,Année,Note,Note maximale\nParticipant 11,A,,2,,20\n";
    CHECK_THROWS_WITH(filled(ambiguous), ContainsSubstring("--grade-column"));
    CHECK_THAT(filled(ambiguous, "note"), ContainsSubstring("A,,2,15,20"));
    CHECK_THROWS_WITH(filled("Identifier,Name,Grade,Scale\nParticipant 11,A,,Good\n"),
                      ContainsSubstring("not on a scale"));
    CHECK_THROWS_WITH(filled("Identifier,Name,Grade,Maximum Grade\nParticipant 11,\xC9l\xE8ve,,10\n"),
                      ContainsSubstring("CSV UTF-8"));
    CHECK_THROWS_WITH(filled("Identifier,Name,Grade,Maximum Grade\nParticipant 11,\"A,,10\n"),
                      ContainsSubstring("line 2"));
}

TEST_CASE("An assignment file of format 1 opens, and a mistake in one is named with its line", "[grading]") {
    const Assignment sample = read_assignment(root() / "tests/formats/assignment-1.toml", the_course());
    CHECK((sample.title == "Week 3" && sample.seed == 4711 && !sample.partial_credit && sample.tasks.size() == 2));
    CHECK((sample.tasks[0].points == 12.5 && !sample.tasks[1].points));
    const ScratchFolder scratch;
    const auto read = [&](const std::string& text) {
        write_file(scratch.path() / "a.toml", text);
        return assignment_text(read_assignment(scratch.path() / "a.toml", the_course()));
    };
    CHECK(read(assignment_text(sample)) == assignment_text(sample));
    CHECK(read("\xEF\xBB\xBF"
               "exercises = [\"shallow-copy\"]\r\n") == read("[[exercises]]\nid = 'shallow-copy'"));
    for (const auto& [text, words] :
         {std::pair("\nsead = 4", "a.toml:2: 'sead'"),
          {"seed = 1", "students check on seed 1"},
          {"version = 2", "newer"},
          {"title = 'x'", "no exercise"},
          {"exercises = ['shalow']", "shallow-copy"},
          {"seed = ", "a.toml:1"},
          {"exercises = ['shallow-copy', 'shallow-copy']", "twice"},
          {"[[exercises]]\nid = 'shallow-copy'\npoints = 0.001", "a.toml:3: points must be from 0.01"},
          {"due = '5/10/2026'", "a.toml:1: this must be a date"},
          {"due = 2026-10-05T23:59:00Z", "time zone"},
          {"late = { percent = nan }", "percent must be from 0 to 100"},
          {"exercises = ['shallow-copy']\n[extensions]\ns01 = 2026-10-05", "need a due date"},
          {"exercises = ['shallow-copy']\n[[overrides]]\npoints = 1", "a.toml:2: this override names no student"},
          {"exercises = ['shallow-copy']\n[[overrides]]\nstudent = 1\nexercise = 'x'",
           "a.toml:4: the exercise x is not"},
          {"[[exercises]]\nid = 'shallow-copy'\npoints = '5'", "a.toml:3: points must be a number"}})
        CHECK_THROWS_WITH(read(text), ContainsSubstring(words));
}

TEST_CASE("A stored result of each format opens whole, and a damaged one is judged again", "[grading]") {
    const ScratchFolder scratch;
    const Store store(scratch.path());
    const Job job{"", "conditions", store.keep_answer("text")};
    const std::string sample = read_file(root() / "tests/formats/result-1.json");
    write_file(store.result_file(job), sample);
    store.keep_result(job, store.result(job).value());
    const nlohmann::json rewritten = nlohmann::json::parse(read_file(store.result_file(job)));
    for (const nlohmann::json& change : nlohmann::json::diff(nlohmann::json::parse(sample), rewritten))
        CHECK((change["op"] == "add" || change["path"] == "/version"));
    const std::string second = read_file(root() / "tests/formats/result-2.json");
    write_file(store.result_file(job), second);
    store.keep_result(job, store.result(job).value());
    CHECK(read_file(store.result_file(job)) == second);
    write_file(store.result_file(job), sample.substr(0, 100));
    CHECK(!store.result(job));
    write_file(scratch.path() / "answers" / job.answer, "another text with the same hash");
    CHECK(store.keep_answer("text") != job.answer);
}

}  // namespace structlab::tests
