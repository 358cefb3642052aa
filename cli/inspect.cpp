// `inspect`: the lines that one thread runs, and its locals after each.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "analysis/inside/launches.h"
#include "analysis/inside/thread_values.h"
#include "analysis/report_json.h"
#include "analysis/rows.h"
#include "cli/commands.h"
#include "course/insides.h"

namespace structlab::cli {
namespace {

constexpr std::size_t most_inspected_lines = 100'000;
constexpr std::uint64_t inspected_bytes = 64 << 20;
constexpr std::size_t source_column = 56;

struct Inspection {
    const analysis::Analysis& run;
    analysis::NumberedLaunch launch;
    trace::Thread who;
    std::uint32_t thread;
    const analysis::Block& block;
    std::vector<analysis::FinishedLine> lines;

    // Calls visit(line, function, locals).
    void for_each_line(auto visit) const {
        for (const analysis::FinishedLine& line :
             std::span(lines).first(std::min(lines.size(), most_inspected_lines))) {
            const analysis::ThreadValues values(block, thread, line.step);
            const analysis::StackFrame& frame = values.stack[values.stack.size() - line.depth];
            visit(line, frame.function, values.locals_in(frame));
        }
    }

    [[nodiscard]] const char* ending() const {
        if (lines.size() > most_inspected_lines) return "goes-on";
        if (block.has_ended(thread, block.record->steps.size()) || block.record->end == trace::BlockEnd::finished)
            return "finished";
        return block.record->end == trace::BlockEnd::stopped ? "stopped" : "goes-on";
    }
};

void print_as_json(const Inspection& seen) {
    nlohmann::ordered_json steps = nlohmann::ordered_json::array();
    seen.for_each_line([&](const analysis::FinishedLine& line, const std::string& function, const auto& locals) {
        nlohmann::ordered_json values = nlohmann::ordered_json::object();
        for (const auto& [name, value] : locals) values[name] = value;
        steps.push_back({{"file", seen.run.trace.sources[line.at.file].name},
                         {"line", line.at.line},
                         {"function", function},
                         {"locals", std::move(values)}});
    });
    fmt::print("{}", analysis::dump({{"version", 1},
                                     {"kernel", seen.launch->kernel},
                                     {"launch", seen.launch.number},
                                     {"block", seen.who.block},
                                     {"thread", seen.who.thread},
                                     {"end", seen.ending()},
                                     {"steps", std::move(steps)}}));
}

// Beside each line stand the locals that it changed.
void print_in_words(const Inspection& seen) {
    fmt::print("{}\n",
               painted(fmt::format("Launch {}, {}: thread {} of block {}", seen.launch.number, seen.launch.spelled(),
                                   analysis::index_in_words(seen.who.thread, seen.launch->block),
                                   analysis::index_in_words(seen.who.block, seen.launch->grid)),
                       "1"));
    std::vector<std::map<std::string, std::string>> known;  // by depth
    std::pair<std::uint32_t, std::string> place;
    seen.for_each_line([&](const analysis::FinishedLine& line, const std::string& function, const auto& locals) {
        const std::string indent(2 * std::min<std::size_t>(line.depth - 1, 8), ' ');
        if (std::exchange(place, {line.at.file, function}) != place)
            fmt::print(
                "{}\n",
                painted(fmt::format("{}in {}, {}:", indent, function, seen.run.trace.sources[line.at.file].name), "2"));
        known.resize(line.depth);
        std::vector<std::string> changes;
        for (const auto& [name, value] : locals) {
            if (const auto old = known.back().find(name); old == known.back().end() || old->second != value)
                changes.push_back(name + " = " + value);
        }
        known.back() = {locals.begin(), locals.end()};
        std::string_view source = seen.run.source.line(line.at);
        source.remove_prefix(std::min(source.find_first_not_of(" \t"), source.size()));
        const std::string start = base::printable(fmt::format("{}{:>4} | {}", indent, line.at.line, source));
        if (changes.empty()) return fmt::print("{}\n", start);
        fmt::print("{:<{}}  {}\n", start, source_column, painted(fmt::to_string(fmt::join(changes, ", ")), "36"));
    });
    const std::string_view ending = seen.ending();
    if (ending == "goes-on") fmt::print("The thread goes on past these lines, which are all that can be listed.\n");
    if (ending == "stopped")
        fmt::print("The launch was stopped {}. `structlab explain` says why.\n",
                   seen.lines.empty() ? "before this thread began" : "there");
    if (ending == "finished" && seen.lines.empty()) fmt::print("It runs no line of your own.\n");
    if (seen.block.record->locals.empty() && !seen.lines.empty())
        fmt::print("The compiler names no variable of this code, as it never does with --optimise.\n");
}

}  // namespace

int inspect(const Arguments& arguments) {
    toolchain::Request request = program_named(arguments.request);
    request.keeping = trace::Keeping::one;
    request.kept_launch = arguments.view.launch.value_or(1);
    const auto run = run_for_its_kernels(request);
    if (run->trace.build != trace::BuildStatus::built) return could_not_judge;
    const analysis::NumberedLaunch launch = analysis::launch_that_ran(run->model, request.kept_launch);
    const trace::Thread who = arguments.view.thread.value_or(trace::Thread{});
    analysis::require_within(launch, who);
    const auto thread = static_cast<std::uint32_t>(trace::number_of(who.thread, launch->block));
    const analysis::Block block(
        course::record_of(*run, {.launch = launch.number,
                                 .block = who.block,
                                 .only_warp = static_cast<std::int32_t>(thread / trace::lane_count),
                                 .step_bytes = inspected_bytes,
                                 .area_bytes = 0}),
        launch->block);
    const Inspection seen{*run, launch, who, thread, block, analysis::finished_lines(block, thread)};
    arguments.json ? print_as_json(seen) : print_in_words(seen);
    return 0;
}

}  // namespace structlab::cli
