// The lessons and exercises, read from their folders (docs/writing-a-lesson.md).
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/finding.h"
#include "base/error.h"
#include "course/lab.h"
#include "toolchain/request.h"

namespace structlab::course {

struct Choice {
    std::string text;
    std::string reply;
    bool is_right = false;
};

// Attached to the nth step with this label (analysis/steps.h), so that editing the program does not move it.
struct Caption {
    bool in_fixed = false;
    std::string step;
    std::size_t nth = 1;
    std::string text;
    // For a moment inside that kernel (course/inside_captions.h): a thread of its first block has just finished the
    // first of its lines that has this code in it.
    std::string after;
    std::uint32_t thread = 0;
    bool is_key = false;  // its step is the one that the run is compared at
};

// Another way to mend the lesson's program, or one that only seems to be.
struct OtherFix {
    std::string text;
    std::filesystem::path program;   // empty if there is none to run
    std::string finding;             // the one that its program gets; empty if it is a cure
    std::vector<std::string> flags;  // for nvcc
};

struct Lesson {
    std::string id;
    std::string title;
    std::string chapter;
    int number = 0;
    std::string finding;
    std::vector<analysis::Pattern> patterns;  // a finding of one of these is sent here
    std::string situation;
    std::string question;
    std::vector<Choice> choices;
    std::vector<Caption> captions;
    std::string fix;
    std::vector<OtherFix> other_fixes;
    std::string on_real_gpu;
    std::filesystem::path folder;

    [[nodiscard]] std::filesystem::path program(bool fixed) const {
        return folder / (fixed ? "fixed.cu" : "broken.cu");
    }
    [[nodiscard]] toolchain::Request request(bool fixed) const;
    [[nodiscard]] toolchain::Request request(const OtherFix& other) const;
    // By step; empty where there is none.
    [[nodiscard]] std::vector<std::string> captions_for(const analysis::Analysis& run, bool fixed) const;
};

struct Exercise {
    std::string id;
    std::string title;
    int number = 0;
    std::string chapter;  // for one that has no lesson
    bool is_capstone = false;
    std::string task;
    // Why the starter fails: its first finding or, for a stub, a criterion.
    std::string starter_finding;
    std::string starter_fails;
    std::vector<std::string> hints;
    std::string why_it_works;
    std::filesystem::path folder;
    std::filesystem::path starter;  // the first of `files`, by which an answer is known
    std::filesystem::path driver;   // empty if the answer is a whole program
    std::filesystem::path solution;
    // What `starter` was in earlier releases. Workspaces keep those, and they earn no more than it does.
    std::vector<std::filesystem::path> earlier_starters;
    // Both are relative to the folder, and students get both. They edit `files`; their copies of `given` do not count.
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> given;
    Lab lab;

    [[nodiscard]] bool has_criteria_file() const { return std::filesystem::exists(folder / "criteria.cpp"); }
    [[nodiscard]] bool has_solution() const { return std::filesystem::exists(solution); }
    // Throws base::Error if the instructor has withheld it.
    [[nodiscard]] std::string solution_text() const;
};

// One entry of the course map: a lesson, an exercise, or the two that share an id.
struct Stop {
    std::string id;
    std::string title;
    std::string chapter;
    const Lesson* lesson = nullptr;
    const Exercise* exercise = nullptr;
};

struct Course {
    std::vector<Lesson> lessons;  // both in course order
    std::vector<Exercise> exercises;

    [[nodiscard]] std::vector<Stop> stops() const;
    [[nodiscard]] const Lesson* find_lesson(const std::string& id) const;
    [[nodiscard]] const Exercise* find_exercise(const std::string& id) const;
    // These throw base::Error, which lists the ids that there are.
    [[nodiscard]] const Lesson& lesson(const std::string& id) const;
    [[nodiscard]] const Exercise& exercise(const std::string& id) const;
};

// The folder needs lessons/ or exercises/, or both.
Course load_course(const std::filesystem::path& folder);
Exercise load_exercise(const std::filesystem::path& folder);

// Sends each finding to the first lesson that claims its pattern: one of the course in use, or else a built-in one.
std::shared_ptr<analysis::Analysis> analysed_with_lessons(trace::Trace recorded);

}  // namespace structlab::course
