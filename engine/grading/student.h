// One student, or one group that handed in together, and all that is known of their work before it is judged.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grading/lateness.h"
#include "grading/names.h"
#include "grading/text.h"

namespace structlab::grading {

// Something for a person to look at.
struct Concern {
    std::string kind;     // docs/grading-formats.md lists them
    std::string subject;  // a file, an exercise, a student or a line of the assignment
    std::string text;

    // And so for the student to know too.
    [[nodiscard]] bool is_about_a_file() const {
        return kind == "not-placed" || kind == "refused" || kind == "several-answers" || kind == "not-assigned";
    }
};

// A text that was handed in.
struct HandedFile {
    std::string path;       // as the student named it
    std::string stored;     // its name in the store
    std::string exercise;   // empty if it cannot be told
    bool is_given = false;  // as in Recognised
    bool is_part = false;
    bool is_starter = false;
    bool is_named_so = false;
    std::uint64_t upload = 0;  // higher for a later one
};

struct Answer {
    std::string file;    // the main one, as the student named it
    std::string stored;  // its name in the store, with the files that go with it
    bool is_starter = false;
    std::vector<std::string> other_files;
};

// How a gradebook knows one person.
struct Person {
    std::string name;
    std::string id;
    std::string canvas_id;
    std::string login;
};

struct Student {
    Layout layout = Layout::folders;
    std::string name;
    std::string id;                         // a group's is its name, once it is known to be one
    std::map<std::string, Answer> answers;  // by exercise, assigned or not
    std::vector<Concern> concerns;
    std::vector<HandedFile> files;  // until the answers are settled
    Timing timing;
    std::vector<Person> members;  // of a group
    std::string canvas_id;
    std::string login;
    std::string return_name;      // as Owner's
    bool returns_as_zip = false;  // the file that it names is an archive
    bool is_absent = false;       // on the roster, with nothing handed in
    bool stays_out_of_uploads = false;
    bool has_damaged_file = false;  // in the download, which is not their doing

    // The members, or else the student.
    [[nodiscard]] std::vector<Person> people() const {
        return members.empty() ? std::vector<Person>{{name, id, canvas_id, login}} : members;
    }
    [[nodiscard]] bool is_anonymous() const { return layout == Layout::canvas && return_name.starts_with("anon_"); }
    [[nodiscard]] std::string label() const { return id == name ? name : name + " (" + id + ")"; }
    // For a shelf that is in order of their names.
    [[nodiscard]] std::string key() const {
        return lower_case(name) + '\0' + std::to_string(static_cast<int>(layout)) + id + '\0';
    }
};

STRUCTLAB_PACKED_AND_KEPT(Concern, kind, subject, text)
STRUCTLAB_PACKED_AND_KEPT(HandedFile, path, stored, exercise, is_given, is_part, is_starter, is_named_so, upload)
STRUCTLAB_PACKED_AND_KEPT(Answer, file, stored, is_starter, other_files)
STRUCTLAB_PACKED_AND_KEPT(Person, name, id, canvas_id, login)
STRUCTLAB_PACKED_AND_KEPT(Student, layout, name, id, answers, concerns, files, timing, members, canvas_id, login,
                          return_name, returns_as_zip, is_absent, stays_out_of_uploads, has_damaged_file)

}  // namespace structlab::grading
