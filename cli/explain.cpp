// `explain`: the findings, what the program printed, and a fix that has been tried.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/report_json.h"
#include "base/files.h"
#include "cli/commands.h"
#include "course/insides.h"
#include "fixing/fixes.h"

namespace structlab::cli {
namespace {

using analysis::Analysis;
using analysis::Status;

constexpr std::size_t first_output_lines = 15;
constexpr std::size_t last_output_lines = 10;
constexpr std::size_t bytes_at_each_end = 150;
constexpr std::size_t fix_context = 2;

std::string shortened_line(const std::string& line) {
    if (line.size() <= 3 * bytes_at_each_end) return line;
    return fmt::format("{} … {} left out … {}", line.substr(0, bytes_at_each_end),
                       base::counted(line.size() - 2 * bytes_at_each_end, "byte"),
                       line.substr(line.size() - bytes_at_each_end));
}

void print_stream(const std::string& heading, const std::string& output) {
    if (output.empty()) return;
    fmt::print("{}\n", heading);
    const std::string text = base::with_plain_lines(output);
    const std::size_t count = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
    const bool is_long = count > first_output_lines + last_output_lines + 1;
    for (std::size_t index = 0, start = 0; index < count; ++index) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        if (!is_long || index < first_output_lines || index >= count - last_output_lines) {
            fmt::print("  | {}\n", base::printable(shortened_line(text.substr(start, end - start))));
        } else if (index == first_output_lines) {
            fmt::print("  … {} left out …\n", base::counted(count - first_output_lines - last_output_lines, "line"));
        }
        start = end + 1;
    }
}

void print_output(const std::string& who, const trace::Trace& run) {
    print_stream(who + " printed:", run.standard_output);
    print_stream(who + " printed to stderr:", run.standard_error);
}

std::string what_was_checked(const Analysis& result) {
    std::string text =
        "structlab checked pointers, bounds, sizes, lifetimes, races, barriers, unwritten data and unfetched results, "
        "in this run only";
    if (result.model.detail_ends != analysis::never) {
        text += ", and only in part once the trace was full";
    } else if (result.may_hide_races()) {
        text += ", and races only in part";
    }
    return text + ". It does not judge whether the answer is right.";
}

void print_diagnosis(const Analysis& result) {
    const std::string text = report_text(result, style_for(stdout));
    const trace::Trace& run = result.trace;
    const bool has_ended = result.status == Status::clean || result.status == Status::findings;
    const bool has_output = !run.standard_output.empty() || !run.standard_error.empty();
    fmt::print("{}{}", text, text.empty() ? "" : "\n");
    print_output("The program", run);
    if (has_output) fmt::print("\n");
    const std::string ending = fmt::format("The program ended with status {}", run.exit_code);
    if (result.status != Status::clean) {
        if (has_ended) fmt::print("{}.\n", ending);
        return;
    }
    if (run.exit_code != 0) {
        fmt::print("{}\n", painted(ending + ", which means failure, and structlab did not find out why.", "1;33"));
    } else if (result.may_hide_races()) {
        fmt::print("No mistakes found in what was checked, but there may be races in the rest. {}.\n", ending);
    } else {
        fmt::print("{} {}.\n", painted("No mistakes found in this run.", "1;32"), ending);
    }
    print_paragraphs(what_was_checked(result));
}

void print_fixes(const Analysis& result, const fixing::Fixes& fixes) {
    std::vector<std::string> mended;
    for (std::size_t index = 0; index < fixes.diffs.size(); ++index) {
        if (!fixes.diffs[index].empty()) mended.push_back("[" + result.findings[index].code + "]");
    }
    print_paragraphs(fmt::format("This change was built and run, and with it {} {} gone:", fmt::join(mended, " and "),
                                 mended.size() == 1 ? "is" : "are"));
    for (const auto& [file, edits] : fixes.changes) {
        fmt::print("\n  {}\n", painted(file.name, "1"));
        print_difference(fixing::changed_lines(file.bytes, edits, fix_context));
    }
    fmt::print("\n");
    const trace::Trace& run = fixes.patched->trace;
    print_output(fixes.lacked_input ? "Given no input, the changed program" : "The changed program", run);
    const auto left = std::ranges::count_if(fixes.patched->findings, &analysis::Finding::is_mistake);
    print_paragraphs(
        fmt::format("It {}ended with status {}{}. Check that it does what you meant.",
                    run.standard_output.empty() && run.standard_error.empty() ? "printed nothing, and " : "",
                    run.exit_code, left > 0 ? ", and still has " + base::counted(left, "mistake") : ""));
}

std::string nothing_to_apply(const Analysis& result, const fixing::Fixes& fixes) {
    return "Nothing to apply, so no file was changed: " +
           (!fixes.problem.empty()           ? fixes.problem
            : result.status == Status::clean ? "no mistake was found"
                                             : "structlab has no ready-made fix for this") +
           ".";
}

void offer_in_words(const Arguments& arguments, const Analysis& result, fixing::Options options) {
    options.before_trying = [] {
        fmt::print("\nTrying a fix on a copy (--no-patch skips this)…\n");
        std::fflush(stdout);
    };
    std::fflush(stdout);
    const fixing::Fixes fixes = fixing::try_fixes(arguments.request, result, options);
    if (!fixes.patched) {
        if (arguments.fix) return print_paragraphs(nothing_to_apply(result, fixes));
        if (!fixes.problem.empty()) print_paragraphs("No patch is offered: " + fixes.problem + ".");
        return;
    }
    print_fixes(result, fixes);
    if (!arguments.fix)
        return print_paragraphs(
            "To apply it, repeat this command as `structlab explain --fix …`. That keeps a backup.");
    std::fflush(stdout);
    const std::vector<std::filesystem::path> backups = fixing::apply_changes(fixes.changes);
    for (std::size_t index = 0; index < backups.size(); ++index) {
        fmt::print("Changed {}. Your earlier version is in {}\n", base::printable(fixes.changes[index].file.name),
                   base::printable(backups[index].string()));
    }
}

void offer_as_json(const Arguments& arguments, const Analysis& result, const fixing::Options& options) {
    const fixing::Fixes fixes = arguments.no_patch
                                    ? fixing::Fixes{.diffs = std::vector<std::string>(result.findings.size())}
                                    : fixing::try_fixes(arguments.request, result, options);
    nlohmann::ordered_json report = to_json(result);
    // JSON cannot hold other bytes, and a diff that had lost them would not apply.
    const auto carried = [](const std::string& diff) { return base::is_utf8(diff) ? diff : ""; };
    for (std::size_t index = 0; index < fixes.diffs.size(); ++index)
        report["findings"][index]["patch"] = carried(fixes.diffs[index]);
    report["patch"] = carried(fixes.diff);
    report["patch_problem"] =
        base::is_utf8(fixes.diff) ? fixes.problem : "a changed line is not UTF-8; --fix can apply it";
    if (arguments.fix) report["backups"] = fixing::apply_changes(fixes.changes);
    if (arguments.fix && !fixes.patched) fmt::print(stderr, "{}\n", base::printable(nothing_to_apply(result, fixes)));
    fmt::print("{}", analysis::dump(report));
}

}  // namespace

int explain(const Arguments& given) {
    Arguments arguments = given;
    arguments.request = program_named(given.request);
    toolchain::Request request = arguments.request;
    request.reads_our_input = true;
    request.keeping = arguments.save.empty() ? trace::Keeping::suspects : trace::Keeping::all;
    if (!arguments.save.empty() && request.limits.array_mebibytes == 0)
        request.limits.array_mebibytes = trace::usual_array_mebibytes;
    const fixing::Options options{.input = arguments.no_patch ? std::nullopt : base::input_ahead()};
    const auto analysed = course::analysed_with_lessons(
        request.file.extension() == ".trace" ? trace::load(request.file) : toolchain::record(request));
    const Analysis& result = *analysed;
    arguments.json ? offer_as_json(arguments, result, options) : print_diagnosis(result);
    if (!arguments.save.empty()) course::save_with_blocks(result, arguments.save);
    if (!arguments.json && !arguments.no_patch) offer_in_words(arguments, result, options);
    if (result.status == Status::limit || result.status == Status::unsupported) return could_not_judge;
    return result.status == Status::clean ? 0 : 1;
}

}  // namespace structlab::cli
