// What grade, handout and export do, once their options are read.
#pragma once

#include "grading/grade.h"

namespace structlab::cli {

struct ClassArguments {
    grading::Order order;
    std::vector<std::string> exercises;
    std::filesystem::path assignment;
    std::vector<std::string> with_solutions;
    std::string platform;
    std::vector<std::string> worker_arguments;
};

int grade(const ClassArguments& arguments);
int handout(const ClassArguments& arguments);
int export_package(const ClassArguments& arguments);
int export_site(const std::filesystem::path& folder);
int work(const ClassArguments& arguments);
int grade_on_platform(const ClassArguments& arguments);

}  // namespace structlab::cli
