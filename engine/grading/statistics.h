// How a class did, in counts whose size does not depend on the size of the class.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grading/gradebook.h"

namespace structlab::grading {

struct ExerciseCounts {
    std::map<std::string, std::size_t> by_outcome;
    std::vector<std::size_t> met;  // by criterion

    [[nodiscard]] std::size_t with(const std::string& outcome) const;
};

struct CommonMistake {
    struct Place {
        std::size_t students = 0;
        Mark example;  // the first student's
    };

    Misconception misconception;
    std::size_t students = 0;
    std::map<std::size_t, Place> by_column;
};

struct Statistics {
    explicit Statistics(const Gradebook& book);
    // Nothing if no student has a total.
    [[nodiscard]] std::optional<double> median_total() const;

    std::size_t students = 0;
    std::size_t without_total = 0;
    std::size_t passed_everything = 0;
    std::size_t late = 0;
    std::size_t absent = 0;
    std::size_t concerns = 0;
    std::size_t without_cause = 0;  // students with a wrong result that is none of the mistakes
    std::map<double, std::size_t> by_total;
    std::vector<ExerciseCounts> exercises;  // by column
    std::vector<CommonMistake> mistakes;    // the commonest first
};

}  // namespace structlab::grading
