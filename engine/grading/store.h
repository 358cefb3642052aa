// What a run keeps, so that it can be killed at any moment and go on: each distinct answer, and each result, in a file
// of its own that appears whole. Processes on several machines may add results at once.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "course/answer.h"
#include "course/verdict.h"
#include "grading/packing.h"

namespace structlab::grading {

// One distinct answer to one exercise.
struct Job {
    std::string exercise_folder;
    std::string conditions;  // a digest of all else that decides the result
    std::string answer;      // its name in the store

    auto operator<=>(const Job&) const = default;
};

STRUCTLAB_PACKED_AND_KEPT(Job, exercise_folder, conditions, answer)

struct Remark {
    std::string file;
    std::uint32_t line = 0;
    std::string text;
    std::string source;  // from that line on
};

struct Mistake {
    std::string code;
    std::string severity;
    Remark cause;  // its text is the message
    std::vector<Remark> story;
    std::string fix;
    std::string lesson;
    std::string on_real_gpu;
};

struct Result {
    std::string outcome;  // a course::Outcome's name, or "missing"
    std::string problem;  // why there is no judgement, if there is none
    std::vector<course::Criterion> criteria;
    std::vector<Mistake> mistakes;  // the gravest first
    std::string picture;            // of the first, or of a wrong result, as an inline <svg>; it may be empty
    std::string text_picture;
    course::Bounds bounds;
    std::vector<std::string> notes;
    course::ShownTrial trial;

    [[nodiscard]] bool needs_a_person() const {
        return outcome == "unsupported" || outcome == "grader-fault" || outcome == "undecided";
    }
    // Whether the criteria decide its points.
    [[nodiscard]] bool has_run() const { return outcome == "pass" || outcome == "wrong"; }
    // Null if no finding explains the failure.
    [[nodiscard]] const Mistake* root_cause() const;
};

class Store {
public:
    explicit Store(const std::filesystem::path& folder);
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    // Equal texts get one name, and different ones never do. For one process at a time.
    [[nodiscard]] std::string keep_answer(const std::string& text) const;
    [[nodiscard]] std::string answer(const std::string& name) const;
    // The same for an answer of any number of files. One file alone has the name that its text has.
    [[nodiscard]] std::string keep_files(const course::AnswerFiles& files) const;
    [[nodiscard]] course::AnswerFiles files(const std::string& name, const course::Exercise& exercise) const;

    [[nodiscard]] std::filesystem::path result_file(const Job& job) const;
    // Nothing if it is absent, damaged or of a later version.
    [[nodiscard]] std::optional<Result> result(const Job& job) const;
    void keep_result(const Job& job, const Result& result) const;

private:
    std::filesystem::path folder_;
};

}  // namespace structlab::grading
