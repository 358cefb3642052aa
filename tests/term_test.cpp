// A term's work: weights, lateness, rosters, groups, overrides, reruns and handouts. The results are put into the store
// beforehand, so nothing here is compiled.
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <nlohmann/json.hpp>

#include "course/assigned.h"
#include "course/workspace.h"
#include "grading/answers.h"
#include "grading/handout.h"
#include "grading/judging.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

// A class that answers shallow-copy, for 20 points.
class Term {
public:
    Term() { assign(""); }

    [[nodiscard]] fs::path path(const std::string& name) const { return scratch_.path() / name; }
    void put(const std::string& name, const std::string& text) const {
        grading::write_files({{name, text}}, scratch_.path());
    }
    void assign(const std::string& settings, const std::string& after = "") const {
        put("week.toml",
            "title = 'Week 3'\n" + settings + "\n[[exercises]]\nid = 'shallow-copy'\npoints = 20\n" + after);
    }
    // The reference solution, after a line of its own.
    [[nodiscard]] std::string right(const std::string& line = "") const {
        return judged(line + exercise_.solution_text(), "");
    }
    // One that misses only a criterion of 1 point in 10.
    [[nodiscard]] std::string leaking() const {
        return judged("int leaks;\n" + exercise_.solution_text(), "All device memory is freed");
    }

    [[nodiscard]] base::Finished run(std::vector<std::string> more, const std::string& input = "class") const {
        std::ignore = right();
        more.insert(more.begin(), {"grade", path(input), "--out", path("out"), "--assignment", path("week.toml")});
        return structlab(more);
    }
    std::string grade(const std::vector<std::string>& more = {}, const std::string& input = "class") const {
        const base::Finished finished = run(more, input);
        INFO(finished.errors);
        REQUIRE(finished.exit_code == 0);
        REQUIRE_THAT(finished.output, ContainsSubstring(" 0 judged"));
        return finished.output;
    }
    [[nodiscard]] std::string out(const std::string& name) const { return read_file(path("out") / name); }
    [[nodiscard]] std::map<std::string, std::string> packed(const std::string& name) const {
        std::map<std::string, std::string> files;
        grading::visit_archive_file(path("out") / name,
                                    [&](const grading::Entry& entry) { files[entry.path] = entry.read(1 << 20); });
        return files;
    }

private:
    [[nodiscard]] std::string judged(const std::string& text, const std::string& failed) const {
        grading::Result result{.outcome = failed.empty() ? "pass" : "wrong", .criteria = criteria_};
        for (course::Criterion& criterion : result.criteria) {
            criterion.passed = criterion.name != failed;
            if (criterion.passed) continue;
            criterion = {criterion.name,         criterion.points, false,  "Why.",  false, "shallow-copy.cu", 1,
                         "int leaks; // by s02", "Free it.",       "leak", "A leak"};
        }
        const grading::Store store(path("out/.structlab"));
        store.keep_result({"", conditions_, store.keep_answer(text)}, result);
        return text;
    }

    ScratchFolder scratch_;
    course::Exercise exercise_ = course::load_exercise(root() / "exercises/shallow-copy");
    std::vector<course::Criterion> criteria_ = course::criteria_of(exercise_);
    std::string conditions_ = grading::conditions_of(exercise_, grading::default_seed, "auto");
};

}  // namespace

TEST_CASE("Weights and required criteria change the points, and a rerun says whose and why", "[term]") {
    const Term term;
    term.put("class/s01/a.cu", term.right());
    term.put("class/s02/a.cu", term.leaking());
    term.grade();
    CHECK(term.out("grades.csv") == "student,id,shallow-copy,total\ns01,s01,20,20\ns02,s02,18,18\n");
    CHECK(!fs::exists(term.path("out/changes.txt")));
    term.assign("", "weights = { 'All device memory is freed' = 9 }");
    term.grade();
    CHECK(term.out("changes.txt") ==
          "s02: 18 → 10\n  shallow-copy: 18 → 10. The assignment's points or terms have changed.\n");
    term.assign("", "required = ['All device memory is freed']");
    term.grade();
    CHECK_THAT(term.out("grades.csv"), ContainsSubstring("s01,20,20\ns02,s02,0,0\n"));
    CHECK_THAT(term.out("feedback/s02.html"), ContainsSubstring("earns points only if"));
    term.put("class/s02/a.cu", term.right());
    term.grade();
    CHECK_THAT(term.out("changes.txt"), ContainsSubstring("0 → 20. The answer has changed. It passes."));
    CHECK_THAT(term.grade(), ContainsSubstring("No grade differs"));
    term.assign("", "required = ['Freed']");
    CHECK_THAT(term.run({}).errors, ContainsSubstring("week.toml:3: shallow-copy has no criterion \"Freed\"") &&
                                        ContainsSubstring("The results are right"));
}

TEST_CASE("Grades are compared with those of an earlier release", "[term]") {
    const Term term;
    term.put("class/101/mine.cu", term.right());
    term.put("out/grades.json", read_file(root() / "tests/formats/grades-1.json"));
    term.grade();
    CHECK_THAT(term.out("changes.txt"), ContainsSubstring("101: 7.5 → 20\n") && ContainsSubstring("It passes."));
}

TEST_CASE("Overrides and extensions apply on every run, and one that fits nobody is listed", "[term]") {
    const Term term;
    for (const char* id : {"s01", "s02", "s03", "s04"})
        term.put("class/" + std::string(id) + "/shallow-copy.cu", term.leaking());
    term.put("class/s02/final.txt", term.right());
    term.put("sent/s05.cu", term.right());
    term.put("roster.csv",
             "\xEF\xBB\xBF"
             "Lab 3;;\r\nID;Name;Submitted\r\nS01;One;2026-10-05 23:59\r\ns02;Two;2026-10-07 00:30\r\n"
             "s03;Three;2026-10-07 00:30\r\n;;\r\ns04;Four;2026-10-30\r\ns05;Five;\r\ns06;Six;\r\n");
    const std::string settings =
        "roster = 'roster.csv'\ndue = 2026-10-05\nlate = { percent_per_day = 10, most_percent = 50 }\n"
        "extensions = { s03 = 2026-10-06T12:00:00 }\n";
    term.assign(settings +
                "overrides = [{ student = 'one', exercise = 'shallow-copy', points = 19, comment = '<Nearly>' },"
                "{ student = 's02', exercise = 'shallow-copy', file = 'final.txt' },"
                "{ student = 's05', exercise = 'shallow-copy', file = 'sent/s05.cu', days_late = 1 }, { student = "
                "'s99', points = 1 }]");
    for (int run = 0; run < 2; ++run) {
        term.grade();
        CHECK(term.out("grades.csv") ==
              "student,id,shallow-copy,total,late,late penalty\nFive,s05,20,18,1 day late,2\nFour,s04,18,9,25 days "
              "late,9\nOne,s01,19,19,,0\n"
              "Six,s06,0,0,,0\nThree,s03,18,16.2,12 hours 30 minutes late,1.8\nTwo,s02,20,16,1 day late,4\n");
    }
    CHECK_THAT(term.out("attention.txt"),
               ContainsSubstring("no student is known as s99") && !ContainsSubstring("several-answers"));
    CHECK_THAT(term.out("feedback/One-s01.html"), ContainsSubstring("set these points. &lt;Nearly&gt;"));
    CHECK_THAT(term.out("feedback/Two-s02.html"), ContainsSubstring("costs 20% of the points earned: 4."));
    CHECK_THAT(term.out("grades.xml"), ContainsSubstring(R"(name="late" value="25 days late")"));
    CHECK_THAT(term.out("canvas.csv"), ContainsSubstring("\nSix,,,s06,,0\n"));
    term.assign("overrides = [{ student = 's01', points = 21 }]");
    CHECK_THAT(term.run({}).errors, ContainsSubstring("week.toml:2: 21 points are more than the 20"));
    term.assign("overrides = [{ student = 's02', exercise = 'shallow-copy', file = 'b.cu' }]");
    CHECK_THAT(term.run({}).errors, ContainsSubstring("there is no b.cu") && ContainsSubstring("final.txt"));
}

TEST_CASE("Regrading one student leaves the others' pages and rows", "[term]") {
    const Term term;
    for (const char* id : {"s01", "s02"}) term.put("class/" + std::string(id) + "/a.cu", term.leaking());
    term.put("resent/s02/a.cu", term.right());
    term.put("resent/s03/a.cu", term.right());
    CHECK_THAT(term.run({"--student", "s02"}, "resent").errors, ContainsSubstring("Grade the whole class first"));
    term.grade();
    CHECK(nlohmann::json::parse(split(term.out(".structlab/class.jsonl"), "\n")[0])["version"] == 1);
    term.put("out/.structlab/class.jsonl", read_file(root() / "tests/formats/class-1.jsonl"));
    term.put("out/.structlab/answers/ab85880c2c8c739f-0", term.leaking());
    term.put("out/feedback/s01.html", "Annotated.");
    term.grade({"--student", "s02", "--student", "s03"}, "resent");
    CHECK(term.out("grades.csv") == "student,id,shallow-copy,total\ns01,s01,18,18\ns02,s02,20,20\ns03,s03,20,20\n");
    CHECK(term.out("feedback/s01.html") == "Annotated.");
    CHECK_THAT(term.out("changes.txt"), ContainsSubstring("s02: 18 → 20") && !ContainsSubstring("s01"));
    CHECK_THAT(term.run({"--student", "s01"}, "resent").errors, ContainsSubstring("no student is known as s01"));
    term.assign("partial_credit = false");
    CHECK_THAT(term.run({"--student", "s02"}).errors, ContainsSubstring("differ from the last run's"));
}

TEST_CASE("Canvas gets scaled totals, its own column, and feedback under names that it knows", "[term]") {
    const Term term;
    term.put("class/onestudent_101_9001_a.cu", term.right());
    term.put("work/a.cu", term.leaking());
    grading::pack_folder(term.path("work"), term.path("class/twostudent_LATE_102_9002_work.zip"));
    CHECK_THAT(term.grade(), ContainsSubstring("--canvas-points"));
    term.grade({"--canvas-points", "50"});
    CHECK_THAT(term.out("canvas.csv"),
               ContainsSubstring("Points Possible,,,,,50\nonestudent,101,,,,50\ntwostudent,102,,,,45\n"));
    const std::map<std::string, std::string> pack = term.packed("canvas-feedback.zip");
    CHECK_THAT(pack.at("feedback_101_9001_feedback.txt"), ContainsSubstring("onestudent: 20 / 20"));
    CHECK(pack.at("feedback_102_9002_feedback.zip").starts_with("PK"));

    term.put("gradebook.csv",
             "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (76),Week 3 (77)\n    Points Possible,,,,,5,100.00\n"
             "\"One, Student\",101,,s01,A,5,\n\"Two, Student\",102,,s02,A,5,\n\"Three, "
             "Student\",103,,s03,A,5,\n\"Four, Student\",104,,s04,A,5,EX\n");
    term.assign("roster = 'gradebook.csv'\nlate = { percent_per_day = 10 }");
    term.grade();
    CHECK(term.out("canvas.csv") ==
          "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (77)\nPoints Possible,,,,,100\n"
          "\"One, Student\",101,,s01,,100\n\"Three, Student\",103,,s03,,0\n\"Two, Student\",102,,s02,,81\n");
    CHECK_THAT(term.out("attention.txt"), ContainsSubstring("[late] 102: Canvas marks this as late"));

    term.put("resent/s02/a.cu", term.right());
    term.grade({"--student", "s02"}, "resent");
    CHECK_THAT(term.out("canvas.csv"), ContainsSubstring("Student\",103,,s03,,0\n\"Two, Student\",102,,s02,,90\n"));

    // Only one member's id is in a group's name, so the others must not get a 0.
    term.put("class/team_1_103_9003_a.cu", term.right());
    term.put("gradebook.csv", read_file(term.path("gradebook.csv")) + "\"Five, Student\",105,,s05,A,5,\n");
    term.grade();
    CHECK_THAT(term.out("canvas.csv"), ContainsSubstring(",103,,s03,,100\n") && !ContainsSubstring(",105,"));
    term.put("gradebook.csv", "id,name,group\n101,One,\n102,Two,\n103,Three,Team_1\n105,Five,Team_1\n");
    term.grade();
    CHECK_THAT(term.out("canvas.csv"), ContainsSubstring("Three,103,,,,20\nFive,105,,,,20\n"));

    term.assign("");
    term.put("anonymous/anon_aB3x_9001_a.cu", term.right());
    CHECK_THAT(term.grade({}, "anonymous"), ContainsSubstring("download is anonymous"));
    CHECK(split(term.out("canvas.csv"), "\n").size() == 2);
}

TEST_CASE("A Moodle group's grade goes to its members, and never to the participant with its number", "[term]") {
    const Term term;
    term.put("class/Team A_7_assignsubmission_file/a.cu", term.right());
    term.put("class/Default group_assignsubmission_file/a.cu", term.leaking());
    const std::string rows =
        "Participant 7,S Seven,-,Team B,,10\nParticipant 31,S One,-,Team A,,10\nParticipant 32,S Two,-,Team A,,10\n"
        "Participant 33,S Three,-,Default group,,10\n";
    for (const char* header :
         {"Identifier,Full name,Status,Group,Grade,Maximum Grade\n", "ID,Name,Status,Gruppe,Bewertung,Bestwertung\n"}) {
        term.put("sheet.csv", header + rows);
        term.grade({"--worksheet", term.path("sheet.csv")});
        CHECK_THAT(
            term.out("moodle.csv"),
            ContainsSubstring("Team B,,10\nParticipant 31,S One,-,Team A,10,10\nParticipant 32,S Two,-,Team A,10,10\n"
                              "Participant 33,S Three,-,Default group,9,10\n"));
        CHECK_THAT(term.out("grades.csv"), ContainsSubstring("S One,31,20,20\nS Two,32,20,20\n"));
    }
    CHECK(term.packed("moodle-feedback.zip").at("Team A_7_assignsubmission_file/feedback.html") ==
          term.out("feedback/Team-A.html"));
    term.put("sheet.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Seven,,10\n");
    term.grade({"--worksheet", term.path("sheet.csv")});
    CHECK_THAT(term.out("moodle.csv"), ContainsSubstring("Seven,,10"));
    CHECK_THAT(term.out("attention.txt"), ContainsSubstring("this number is Seven's"));
}

TEST_CASE("Moodle's worksheet tells who was late, and keeps the instructor's comments", "[term]") {
    const Term term;
    for (const char* id : {"1", "2", "3"})
        term.put(std::string("class/S") + id + "_" + id + "_assignsubmission_file/a.cu", term.right());
    term.put("sheet.csv",
             "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Feedback comments\n"
             "Participant 1,S1,Submitted for grading - 1 day 2 hours late - Graded,,20,\"Wednesday, 7 October 2026, "
             "1:59 AM\",\n"
             "Participant 2,S2,\"Submitted for grading - Extension granted until: Friday, 9 October 2026, 9:00 "
             "AM\",,20,\"Wednesday, 7 October 2026, 1:59 AM\",\n"
             "Participant 3,S3,Submitted for grading,,20,\"Monday, 5 October 2026, 11:59 PM\",+1 for "
             "style\nParticipant 4,S4,No submission,,20,-,\n");
    for (const char* due : {"", "due = 2026-10-05T23:59:00\n"}) {
        term.assign(std::string(due) + "roster = 'sheet.csv'\nlate = { percent_per_day = 10 }");
        term.grade({"--worksheet", term.path("sheet.csv")});
        CHECK_THAT(term.out("grades.csv"),
                   ContainsSubstring("S1,1,20,16,1 day 2 hours late,4\nS2,2,20,20,,0\nS3,3,20,20,,0\nS4,4,0,0,,0\n"));
        CHECK_THAT(term.out("moodle.csv"), ContainsSubstring("[structlab] Handed in 1 day 2 hours late") &&
                                               ContainsSubstring("\",+1 for style\n") &&
                                               ContainsSubstring("No submission,0,20"));
        CHECK(term.out("attention.txt") == "Nothing needs a person.\n");
    }
    term.grade();
    CHECK_THAT(term.out("attention.txt"), ContainsSubstring("[late] 3 students: Nothing tells"));
}

TEST_CASE("The report names who made each mistake and who has the same answer, and the projector's page names nobody",
          "[term]") {
    const Term term;
    term.put("class/s01/a.cu", term.right("// mine\n"));
    term.put("class/s02/a.cu", term.leaking());
    term.put("class/s03/a.cu", term.leaking());
    term.put("class/s04/a.cu", term.right("int other;\n"));
    term.grade();
    CHECK(term.out("copies.txt")
              .ends_with("reference solution\n  s01\n\nshallow-copy: the same as each other\n  s02\n  s03\n"));
    CHECK_THAT(term.out("report.html"), ContainsSubstring("<h3>A leak</h3>") &&
                                            ContainsSubstring(R"(<a href="feedback/s03.html#exercise-1">s03</a>)"));
    CHECK_THAT(term.out("projector.html"),
               ContainsSubstring("int leaks;") && !ContainsSubstring("s02") && !ContainsSubstring("feedback/"));
    CHECK_THAT(term.out("feedback/s02.html"),
               ContainsSubstring("line 1 of shallow-copy.cu") && ContainsSubstring("Free it."));
    CHECK(term.out("similarity/shallow-copy/submissions/s02/shallow-copy.cu") == term.leaking());
    CHECK(fs::exists(term.path("out/similarity/shallow-copy/starter/shallow-copy.cu")));
    fs::remove_all(term.path("class/s02"));
    term.grade();
    CHECK(!fs::exists(term.path("out/similarity/shallow-copy/submissions/s02")));
}

TEST_CASE("A handout has no solution of the instructor's own unless asked, and tells students what is assigned",
          "[term]") {
    const Term term;
    for (const char* part : {"exercises", "solutions"}) {
        grading::copy_writable(root() / part / "static-member", term.path("mine") / part / "static-member");
        term.put(std::string("mine/") + part + "/static-member/draft.cu", "");
    }
    term.assign(
        "own_exercises = 'mine'\ndue = 2026-10-05\nlate = { percent = 25 }\nhints = 0\noverrides = [{ student = 's01', "
        "points = 1 }]",
        "hints = 1\nrequired = ['The results are right']\nweights = { 'All device memory is freed' = 11 }");
    REQUIRE(structlab({"handout", term.path("given"), "--assignment", term.path("week.toml")}).exit_code == 0);
    const course::Course given = course::load_course(term.path("given"));
    CHECK((!fs::exists(term.path("given/solutions/static-member")) &&
           !fs::exists(term.path("given/exercises/static-member/draft.cu"))));
    CHECK_THAT(given.exercise("static-member").why_it_works, ContainsSubstring("withheld"));
    CHECK((given.exercise("shallow-copy").hints.size() == 1 && given.exercise("static-member").hints.empty()));
    CHECK((given.exercise("sizeof-pointer").has_solution() && given.exercise("sizeof-pointer").hints.size() == 3));
    CHECK(read_file(term.path("given/assigned.toml")) == read_file(root() / "tests/formats/assigned-1.toml"));
    CHECK_THAT(structlab({"list", "--course", term.path("given")}).output,
               ContainsSubstring("Week 3: 1 exercise for 20 points, due 2026-10-05 23:59.") &&
                   ContainsSubstring("nothing without: The results"));
    CHECK_THAT(structlab({"check", "shallow-copy", root() / "solutions/shallow-copy/others/never-frees.cu", "--course",
                          term.path("given")})
                   .output,
               ContainsSubstring("4/4  The results are right (required)") && ContainsSubstring("0/11  All device") &&
                   ContainsSubstring("In the assignment: 9 of 20 points."));
    course::Exercise added = given.exercise("sizeof-pointer");
    added.folder = root() / "exercises" / (added.id = "support");
    CHECK(!grading::is_built_in(added));

    REQUIRE(structlab({"handout", term.path("more"), "--assignment", term.path("week.toml"), "--with-solutions",
                       "static-member"})
                .exit_code == 0);
    CHECK((fs::exists(term.path("more/solutions/static-member/static-member.cu")) &&
           !fs::exists(term.path("more/solutions/static-member/draft.cu"))));
    CHECK_THAT(structlab({"handout", term.path("bad"), "--assignment", term.path("week.toml"), "--with-solutions",
                          "shallow-copy"})
                   .errors,
               ContainsSubstring("is assigned"));
}

TEST_CASE("A damaged progress.json is refused with its cause", "[term]") {
    const ScratchFolder scratch;
    for (const auto& [text, cause] : {std::pair<std::string, std::string>("", "it is empty"),
                                      {std::string(9, '\0'), "it is not text"},
                                      {"{\"version\": 2,\n\"passed\": [\"sha", "it is cut off"},
                                      {"{\"version\": 2,\n<<<<<<< HEAD\n}", "line 2 is not JSON"},
                                      {"[]", "it has no version"},
                                      {"{\"version\": 2, \"passed\": 3}", "\"passed\" holds the wrong kind"}}) {
        write_file(scratch.path() / "progress.json", text);
        CHECK_THROWS_WITH(course::Workspace(scratch.path()).progress(), ContainsSubstring("is damaged: " + cause));
    }
}

}  // namespace structlab::tests
