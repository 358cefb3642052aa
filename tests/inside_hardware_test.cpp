// Steps and traffic against what cuda-gdb and Nsight Compute showed on an H100. tests/inside/record makes the records.
#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "analysis/inside/launches.h"
#include "analysis/inside/thread_values.h"
#include "course/insides.h"
#include "tests/support/insides.h"

namespace structlab::tests {
namespace {

using Variables = std::map<std::string, std::string>;

// The line that a thread is about to run, and its function's variables then.
struct Pause {
    std::uint32_t line = 0;
    Variables variables{};
};

std::vector<Pause> pauses_in_record(const std::string& record) {
    std::vector<Pause> pauses;
    for (const std::string& line : split(record, "\n")) {
        const std::size_t equals = line.find(" = ");
        if (line.starts_with("line ")) pauses.push_back({static_cast<std::uint32_t>(std::stoul(line.substr(5)))});
        if (equals != std::string::npos && line.find('<') == std::string::npos)
            pauses.back().variables[line.substr(2, equals - 2)] = line.substr(equals + 3);
    }
    return pauses;
}

// As cuda-gdb has them. It does not stop again at a call's line when the function has returned, or at a `while`.
std::vector<Pause> pauses_of(const analysis::Analysis& run, const analysis::Block& block, std::uint32_t thread) {
    std::vector<Pause> pauses;
    std::vector<analysis::StackFrame> stack;
    analysis::BlockStep before = 0;
    for (const analysis::Visit& visit : block.visits_of(thread)) {
        const trace::Line at = block.step(visit.first).at;
        const analysis::ThreadValues begun(block, thread, visit.first);
        const bool is_call = begun.stack.size() > stack.size();
        const bool has_returned = begun.stack.size() < stack.size();
        const bool goes_round =
            !is_call && at < stack.front().at && run.source.line(at).find("while") != std::string::npos;
        if (!goes_round && !(has_returned && stack.at(1).at == at)) {
            const analysis::ThreadValues values(block, thread, is_call ? visit.first : before);
            analysis::StackFrame frame = values.stack.at(has_returned ? 1 : 0);
            std::erase_if(frame.locals,
                          [&](std::uint32_t local) { return is_call && !block.record->locals[local].is_parameter; });
            const auto locals = values.locals_in(frame);
            pauses.push_back({at.line, {locals.begin(), locals.end()}});
        }
        stack = analysis::ThreadValues(block, thread, visit.last).stack;
        before = visit.last;
    }
    return pauses;
}

// Each number in a value. An address, or what was never set, is NaN.
std::vector<double> scalars_in(const std::string& value) {
    static const std::regex scalar(R"((@?0x.*|&[^,}]*|\?)|-?[0-9][-+.e0-9]*)");
    std::vector<double> scalars;
    for (std::sregex_iterator each(value.begin(), value.end(), scalar), end; each != end; ++each)
        scalars.push_back((*each)[1].matched ? std::nan("") : std::stod(each->str()));
    return scalars;
}

int count_agreeing(const Pause& ours, const Pause& theirs) {
    int count = 0;
    for (const auto& [name, value] : ours.variables) {
        if (!theirs.variables.contains(name)) continue;
        INFO(name << " is " << value << " here, and " << theirs.variables.at(name) << " there");
        const std::vector<double> here = scalars_in(value);
        const std::vector<double> there = scalars_in(theirs.variables.at(name));
        REQUIRE(here.size() == there.size());
        for (std::size_t index = 0; index < here.size(); ++index) {
            if (std::isnan(here[index])) continue;
            CHECK(here[index] == Catch::Approx(there[index]).epsilon(1e-15));
            ++count;
        }
    }
    return count;
}

trace::Triple triple_of(const std::string& text) {
    const std::vector<std::string> parts = split(text, ",");
    const auto at = [&](std::size_t axis) { return static_cast<std::uint32_t>(std::stoul(parts.at(axis))); };
    return {at(0), at(1), at(2)};
}

}  // namespace

TEST_CASE("A thread has the lines and the variables that cuda-gdb showed on an H100", "[inside][hardware]") {
    const auto run = course::analysed_with_lessons(
        toolchain::record({.file = root() / "tests/inside/stepping.cu", .keeping = trace::Keeping::all}));
    const std::vector<std::string> records = split(read_file(root() / "tests/inside/stepping.h100.txt"), "launch ");
    int agreeing = 0;
    for (const std::string& record : std::span(records).subspan(1)) {
        const std::vector<std::string> who = split(record.substr(0, record.find('\n')), " ");
        const analysis::NumberedLaunch launch = analysis::launch_that_ran(run->model, std::stoul(who.at(0)));
        const analysis::Block block(course::record_of(*run, {.launch = launch.number, .block = triple_of(who.at(1))}),
                                    launch->block);
        const std::vector<Pause> ours = pauses_of(*run, block, trace::number_of(triple_of(who.at(2)), launch->block));
        std::vector<Pause> theirs = pauses_in_record(record);
        // This thread halves 20 and breaks out. Nothing reads `value` again, and cuda-gdb shows the older register.
        for (Pause& pause : theirs) {
            if (who.at(2) == "6,0,0" && pause.line >= 60) pause.variables.at("value") = "10";
        }
        const auto lines_of = [](const std::vector<Pause>& pauses) {
            std::vector<std::uint32_t> lines(pauses.size());
            std::ranges::transform(pauses, lines.begin(), &Pause::line);
            return lines;
        };
        INFO(launch.spelled() << ", thread " << who.at(2));
        CHECK(lines_of(ours) == lines_of(theirs));
        for (std::size_t index = 0; index < std::min(ours.size(), theirs.size()); ++index) {
            INFO("before line " << ours[index].line << ", at stop " << index);
            agreeing += count_agreeing(ours[index], theirs[index]);
        }
    }
    CHECK(agreeing == 673);
}

TEST_CASE("Requests, sectors and passes are those that Nsight Compute counted on an H100", "[traffic][hardware]") {
    const bool is_optimised = GENERATE(false, true);
    std::vector<std::string> arguments{"traffic", "--json", root() / "tests/inside/traffic.cu"};
    if (is_optimised) arguments.insert(arguments.begin() + 1, "--optimise");
    const nlohmann::json report = nlohmann::json::parse(structlab(arguments).output);
    std::map<std::pair<std::string, std::string>, int> ours;
    for (const nlohmann::json& line : report["lines"]) {
        const std::string access = line["access"] == "read" ? "ld.sum" : "st.sum";
        const auto add = [&](const char* counter, const char* key) {
            ours[{line["kernel"], counter + access}] += line[key].get<int>();
        };
        if (line["space"] == "shared") add("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_", "passes");
        if (line["space"] == "global") add("l1tex__t_requests_pipe_lsu_mem_global_op_", "requests");
        if (line["space"] == "global") add("l1tex__t_sectors_pipe_lsu_mem_global_op_", "sectors");
    }
    const std::string record =
        read_file(root() / "tests/inside" / (is_optimised ? "traffic-optimised.h100.txt" : "traffic.h100.txt"));
    std::istringstream counters(record.substr(record.find('\n')));
    std::size_t compared = 0;
    std::pair<std::string, std::string> name;
    for (int count = 0; counters >> name.first >> name.second >> count; ++compared) {
        INFO(name.first << " " << name.second << (is_optimised ? ", optimised" : ""));
        CHECK(ours[name] == count);
    }
    CHECK(compared == ours.size());
}

}  // namespace structlab::tests
