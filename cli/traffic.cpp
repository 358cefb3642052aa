// `traffic`: what each line of the kernels asks of memory.
#include "analysis/inside/traffic.h"

#include <fmt/format.h>

#include "analysis/report_json.h"
#include "base/files.h"
#include "cli/commands.h"

namespace structlab::cli {
namespace {

using analysis::LineTraffic;

void print_traffic_as_json(const analysis::Analysis& run, const std::vector<LineTraffic>& all) {
    nlohmann::ordered_json lines = nlohmann::ordered_json::array();
    for (const LineTraffic& line : all) {
        lines.push_back({{"kernel", line.kernel},
                         {"file", run.trace.sources[line.at.file].name},
                         {"line", line.at.line},
                         {"space", analysis::name_of(line.space)},
                         {"access", line.is_write ? "write" : "read"},
                         {"requests", line.cost.requests},
                         {"sectors", line.cost.sectors},
                         {"passes", line.cost.passes},
                         {"bytes_used", line.cost.bytes_used},
                         {"conflicts", line.cost.conflicts()},
                         {"reasons", line.reasons},
                         {"when_optimised", line.when_optimised}});
    }
    fmt::print("{}", analysis::dump({{"version", 1}, {"status", name_of(run.status)}, {"lines", std::move(lines)}}));
}

void print_line(const LineTraffic& line, bool is_optimised) {
    const trace::Cost& cost = line.cost;
    const bool is_global = line.space == trace::Space::global;
    const std::string amount =
        is_global ? fmt::format("{}, {}% used", base::counted(cost.sectors, "sector"), cost.percent_used())
                  : fmt::format("{} pass{}", cost.passes, cost.passes == 1 ? "" : "es");
    fmt::print("       {} {}: {}, {}\n", analysis::name_of(line.space), line.is_write ? "write" : "read",
               base::counted(cost.requests, "request"), amount);
    for (const std::string& reason : line.reasons) fmt::print("         {}\n", base::printable(reason));
    if (!line.when_optimised.empty() && !is_optimised)
        fmt::print("         {}\n", painted("an optimised build " + line.when_optimised, "2"));
}

void print_traffic(const analysis::Analysis& run, const std::vector<LineTraffic>& lines, bool is_optimised) {
    if (lines.empty())
        return print_paragraphs("No line of a kernel reached global, shared or constant memory in this run.");
    const LineTraffic* before = nullptr;
    for (const LineTraffic& line : lines) {
        const bool is_new = before == nullptr || before->kernel != line.kernel || before->at.file != line.at.file;
        if (is_new)
            fmt::print("{}{}\n", before != nullptr ? "\n" : "",
                       painted(line.kernel + ", in " + run.trace.sources[line.at.file].name, "1"));
        if (is_new || before->at != line.at) {
            const std::string_view source = run.source.line(line.at);
            fmt::print("{}\n",
                       painted(fmt::format("{:>4} | {}", line.at.line,
                                           source.substr(std::min(source.find_first_not_of(" \t"), source.size()))),
                               "33"));
        }
        print_line(line, is_optimised);
        before = &line;
    }
    fmt::print("\n");
    print_paragraphs(
        std::string(
            "A request is one instruction of one warp, and a sector is 32 bytes. These are counts over all launches, "
            "not times: caches serve some sectors twice. ") +
        (is_optimised ? "The code was optimised as far as PTX; a card's own compiler may join a few more requests."
                      : "The code was not optimised; --optimise counts that of an optimised build."));
}

}  // namespace

int traffic(const Arguments& arguments) {
    toolchain::Request request = program_named(arguments.request);
    if (request.file.extension() == ".trace")
        throw base::Error("a saved trace holds no counts of traffic; name the program itself");
    const base::ScratchFolder scratch;
    base::write_file(request.traffic_file = scratch.path() / "traffic", "");
    const auto run = run_for_its_kernels(request);
    if (run->trace.build != trace::BuildStatus::built) return could_not_judge;
    const std::vector<LineTraffic> lines =
        analysis::traffic_by_line(run->model, analysis::traffic_in(base::read_file(request.traffic_file), run->trace));
    arguments.json ? print_traffic_as_json(*run, lines) : print_traffic(*run, lines, request.optimise);
    return run->status == analysis::Status::limit || run->status == analysis::Status::unsupported ? could_not_judge : 0;
}

}  // namespace structlab::cli
