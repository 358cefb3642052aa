// The whole course as a static site: index.html, and a script in runs/ for each run of each lesson.
#pragma once

#include "course/course.h"

namespace structlab::viewer {

// Gives the number of bytes written. The folder must be new, empty or an earlier site, which is then replaced. Throws
// base::Error, and leaves the folder as it was if a lesson cannot be run.
std::uint64_t write_site(const course::Course& course, const std::filesystem::path& folder,
                         const std::function<void(std::size_t done, std::size_t all)>& report);

}  // namespace structlab::viewer
