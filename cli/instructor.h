// The commands for a class and for a machine: grade, handout, export and doctor.
#pragma once

#include <functional>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace structlab::cli {

// When one of them is parsed, `chosen` is set to what runs it and gives the exit status.
void add_instructor_commands(CLI::App& app, std::function<int()>& chosen);

int doctor();

}  // namespace structlab::cli
