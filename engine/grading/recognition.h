// Which exercise a file answers. Its content decides, because an answer cannot do without the names that the
// exercise's driver uses; the file's name is the second clue.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "course/course.h"

namespace structlab::grading {

struct Recognised {
    std::string exercise;     // empty if it is none that can be told
    bool is_driver = false;   // a copy of a given file, which is ignored
    bool is_starter = false;  // unchanged
    bool is_named_so = false;
};

class Recogniser {
public:
    explicit Recogniser(const std::vector<course::Exercise>& exercises);
    // The text has LF line ends.
    [[nodiscard]] Recognised recognise(const std::string& path, const std::string& text) const;

private:
    struct Known {
        std::string id;
        std::string starter;
        std::set<std::string> names;      // all that the starter uses
        std::set<std::string> interface;  // those that the driver uses too
    };
    std::vector<Known> known_;
};

}  // namespace structlab::grading
