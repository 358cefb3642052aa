// The grades of a class: results turned into points. Findings and pictures stay in the store until a page needs them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "course/scale.h"
#include "grading/overrides.h"
#include "grading/roster.h"

namespace structlab::grading {

// An assigned exercise.
struct Column {
    course::Exercise exercise;
    std::vector<course::Criterion> criteria;
    course::Scale scale;
    std::string conditions;

    [[nodiscard]] Job job_for(const std::string& stored) const { return {exercise.folder, conditions, stored}; }
    // What the assignment gives for it.
    [[nodiscard]] double worth_of(const course::Criterion& criterion) const {
        return scale.worth_of(criterion, criteria);
    }
};

struct Misconception {
    std::string key;
    std::string title;
};

struct Mark {
    std::string outcome = "missing";
    std::optional<double> points = 0;  // nothing where a person must decide
    std::vector<bool> passed;          // by criterion
    std::string mistake;               // the root cause's code, or else the first failed criterion's name
    std::string summary;               // one line on what went wrong
    std::vector<Misconception> misconceptions;
    std::string adjustment;  // a sentence on why the points are not the criteria's sum, if they are not
    bool is_overridden = false;
    std::string comment;
    Job job;  // with no answer if there is none
};

struct Grade {
    Student student;
    std::vector<Mark> marks;  // by column
    std::optional<double> total;
    std::string page;  // the name of the feedback page
    Lateness lateness;
    double penalty = 0;          // the points that it cost
    bool is_overridden = false;  // the total
    std::string comment;
    bool is_kept = false;  // from the last run, with its page

    // By the instructor, in some part.
    [[nodiscard]] bool is_decided() const;
};

STRUCTLAB_PACKED_AND_KEPT(Misconception, key, title)
STRUCTLAB_PACKED_AND_KEPT(Mark, outcome, points, passed, mistake, summary, misconceptions, adjustment, is_overridden,
                          comment, job)
STRUCTLAB_PACKED_AND_KEPT(Grade, student, marks, total, page, lateness, penalty, is_overridden, comment, is_kept)

struct Gradebook {
    std::string title;
    std::uint64_t seed = 0;
    bool partial_credit = true;
    LatePolicy late;
    CanvasColumn canvas;
    std::vector<Column> columns;
    Shelf<Grade> grades;      // by Student::key
    Shelf<Concern> concerns;  // those that are no one student's

    [[nodiscard]] double most_points() const;
};

// With its columns, and no grades yet. Throws base::Error for an exercise whose criteria are unusable, or are not those
// that the assignment names.
Gradebook open_gradebook(const Assignment& assignment, const std::string& sandbox);
// Every answer must have been judged. Throws base::Error for an override of more points than there are.
void enter_grades(Gradebook& book, Submissions handed_in, const Overrides& overrides, const Store& store);
// For those who have none yet.
void name_pages(Gradebook& book);
Result result_of(const Job& job, const Store& store);
Result result_of(const Mark& mark, const Store& store);
// Sentences for the student: on lateness and on the total, and with `of_marks` the instructor's word on each exercise.
std::vector<std::string> remarks_on(const Gradebook& book, const Grade& grade, bool of_marks = true);

}  // namespace structlab::grading
