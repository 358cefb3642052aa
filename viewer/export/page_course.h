// A course as a page's data: what any student may read before trying anything. It has no hint and no solution.
#pragma once

#include "course/course.h"
#include "viewer/export/page_data.h"

namespace structlab::viewer {

Json course_for_page(const course::Course& course);

}  // namespace structlab::viewer
