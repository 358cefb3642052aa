// What is in one file that a student handed in, which may be an archive.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grading/archives.h"
#include "grading/recognition.h"
#include "grading/store.h"
#include "grading/student.h"

namespace structlab::grading {

struct Upload {
    std::vector<HandedFile> files;
    std::vector<Concern> concerns;
    std::size_t unlisted = 0;    // concerns past the number that is listed
    bool is_unreadable = false;  // the file itself, as opposed to what the student packed into it

    void note(Concern concern);
    void add(const Upload& other);
};

STRUCTLAB_PACKED(Upload, files, concerns, unlisted, is_unreadable)

// The texts go into the store. `path` is as the student named it, and `number` is higher for a later upload.
Upload read_upload(const Entry& entry, const std::string& path, std::uint64_t number, const Recogniser& recogniser,
                   const Store& store);

}  // namespace structlab::grading
