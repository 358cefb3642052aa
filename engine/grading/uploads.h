// What is in one file that a student handed in, which may be an archive; and the answers that their files come to.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "grading/archives.h"
#include "grading/recognition.h"
#include "grading/roster.h"

namespace structlab::grading {

struct Candidate {
    std::string exercise;
    Answer answer;
    // In order of weight. The first two mark a file that is plainly not the answer, if there is another.
    std::tuple<bool, bool, bool, bool, std::uint64_t> rank;
};

struct Upload {
    std::vector<Candidate> candidates;
    std::vector<Concern> concerns;
    std::size_t unlisted = 0;  // concerns past the number that is listed

    void note(Concern concern);
    void add(const Upload& other);
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, exercise, answer, rank)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Upload, candidates, concerns, unlisted)

// The texts go into the store. `path` is as the student named it, and `number` is higher for a later upload.
Upload read_upload(const Entry& entry, const std::string& path, std::uint64_t number, const Recogniser& recogniser,
                   const Store& store);
// Gives the student their answers and concerns, from all that they handed in.
Student with_answers(Student student, Upload all);

}  // namespace structlab::grading
