#include "toolchain/nvcc_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <sstream>

#include "base/cancellation.h"
#include "base/files.h"

namespace structlab::toolchain {
namespace {

namespace fs = std::filesystem;

// In the order of the plan.
enum Stage : std::uint8_t {
    device_preprocessor,
    host_preprocessor,
    front_end,
    device_compiler,
    embedding,
    host_compiler_stage,
    stage_count
};
constexpr std::array<std::string_view, stage_count> stage_marks{" -E ",     " -E ",       "cudafe++ ",
                                                                "/cicc\" ", "fatbinary ", " -c "};

// The front end makes up a name for the file, which the device's compiler reads. We write one first, for both.
constexpr std::string_view naming_option = "--gen_module_id_file --module_id_file_name \"";

struct Plan {
    std::map<std::string, std::string> environment;
    std::vector<std::string> steps;  // for a shell
    std::string messages;
};

Plan read_plan(const std::string& text) {
    Plan plan;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("#$ ")) {
            plan.messages += line + "\n";
            continue;
        }
        line.erase(0, 3);
        const std::size_t name_end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        if (name_end != std::string::npos && line[name_end] == '=') {
            plan.environment[line.substr(0, name_end)] = line.substr(name_end + 1);
        } else if (!line.starts_with("-- ") && !line.starts_with("rm ")) {
            plan.steps.push_back(line);
        }
    }
    return plan;
}

bool is_usual(const Plan& plan) {
    const auto has = [](const std::string& step, std::string_view mark) {
        return step.find(mark) != std::string::npos;
    };
    return std::ranges::equal(plan.steps, stage_marks, has) && has(plan.steps[front_end], naming_option);
}

void name_the_file(std::string& step, const fs::path& folder) {
    const std::size_t option = step.find(naming_option);
    const std::size_t path = option + naming_option.size();
    const std::size_t number = std::hash<std::string>{}(folder);
    base::write_file(folder / step.substr(path, step.find('"', path) - path),
                     fmt::format("_{:08x}_7_unit_cu_{:08x}", number >> 32, number & 0xFFFF'FFFF));
    step.erase(option, naming_option.find(' '));
}

bool has_failed(const base::Finished& finished) { return finished.exit_code != 0 || finished.wrote_too_much; }

}  // namespace

base::Finished run_nvcc_in_lanes(const std::vector<std::string>& command, const std::string& dependency_file,
                                 Workplace place) {
    std::vector<std::string> asking = command;
    asking.emplace_back("--dryrun");
    Plan plan = read_plan(run_tool(asking, place).errors);
    // STRUCTLAB_NVCC may name one that works otherwise, and a command that it refuses has no plan.
    if (!is_usual(plan)) return run_tool(command, place);
    name_the_file(plan.steps[front_end], place.folder);
    plan.steps[device_preprocessor] += " -MD -MF device.d";
    plan.steps[host_preprocessor] += " -MD -MF host.d";
    place.environment = plan.environment;
    const auto deadline = std::chrono::steady_clock::now() + place.time_limit;
    std::array<base::Finished, stage_count> results;
    const auto run_lane = [&](std::initializer_list<Stage> stages) {
        return std::ranges::none_of(stages, [&](Stage stage) {
            Workplace own = place;
            const auto left = std::chrono::ceil<std::chrono::seconds>(deadline - std::chrono::steady_clock::now());
            if (place.time_limit.count() > 0) own.time_limit = std::max(left, std::chrono::seconds(1));
            results[stage] = run_tool({"/bin/sh", "-c", "exec " + plan.steps[stage]}, own);
            return has_failed(results[stage]);
        });
    };
    auto device = std::async(std::launch::async, [&, token = base::Cancellable::token()] {
        const base::Cancellable with_caller(token);
        return run_lane({device_preprocessor, device_compiler, embedding});
    });
    const bool host_is_ready = run_lane({host_preprocessor, front_end});
    if (device.get() && host_is_ready) run_lane({host_compiler_stage});
    if (!has_failed(results[device_preprocessor]) && !has_failed(results[host_preprocessor])) {
        const std::string more = base::read_file(place.folder / "host.d");
        base::write_file(place.folder / dependency_file,
                         base::read_file(place.folder / "device.d") + more.substr(more.find(':') + 1));
    }
    base::Finished whole{.errors = plan.messages};
    for (base::Finished& result : results) {
        result.output.insert(0, whole.output);
        result.errors.insert(0, whole.errors);
        whole = std::move(result);
        if (has_failed(whole)) break;
    }
    return whole;
}

}  // namespace structlab::toolchain
