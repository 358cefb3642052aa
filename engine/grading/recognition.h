// Which exercise a file answers. Its content decides, because an answer cannot do without the names that the
// exercise's driver uses, or without most of a whole program's; the file's name is the second clue.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "course/course.h"

namespace structlab::grading {

struct Recognised {
    std::string exercise;     // empty if it is none that can be told
    bool is_given = false;    // a copy of the driver or of a given file, which is ignored
    bool is_part = false;     // one of the exercise's files, and not the first
    bool is_starter = false;  // unchanged
    bool is_named_so = false;
};

class Recogniser {
public:
    explicit Recogniser(const std::vector<course::Exercise>& exercises);
    // The text has LF line ends.
    [[nodiscard]] Recognised recognise(const std::string& path, const std::string& text) const;
    [[nodiscard]] bool has_given_name(const std::string& path) const;

private:
    struct Known {
        std::string id;
        std::string letters;  // of the id
        std::string file;     // the starter's name, in lower case as the others are
        std::string starter;
        std::set<std::string> names;               // all that the starter uses
        std::set<std::string> interface;           // those that an answer must use too
        std::map<std::string, std::string> parts;  // the texts of its other files, by name
        std::set<std::string> given;
    };

    [[nodiscard]] const Known* named_by(const std::filesystem::path& path) const;
    [[nodiscard]] const Known* best_for(const std::set<std::string>& names) const;
    [[nodiscard]] const Known* with_part(const std::filesystem::path& path, const std::set<std::string>& names) const;

    std::vector<Known> known_;
    std::unordered_multimap<std::string, std::size_t> by_interface_;  // indices of those that have the name there
};

}  // namespace structlab::grading
