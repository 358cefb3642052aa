// Runs every rule.
#include <algorithm>

#include "analysis/folding.h"
#include "analysis/inside/witnesses.h"
#include "analysis/real_gpu.h"
#include "analysis/rules/rule.h"
#include "base/words.h"

namespace structlab::analysis {
namespace {

Status status_of(const trace::Trace& trace, const std::vector<Finding>& findings) {
    const auto has = [&](Pattern pattern) { return std::ranges::count(findings, pattern, &Finding::pattern) > 0; };
    if (has(Pattern::unsupported)) return Status::unsupported;
    if (has(Pattern::limit)) return Status::limit;
    if (trace.build == trace::BuildStatus::compile_error) return Status::compile_error;
    return std::ranges::all_of(findings, [](const Finding& finding) { return finding.severity == Severity::note; })
               ? Status::clean
               : Status::findings;
}

}  // namespace

Analysis::Analysis(trace::Trace recorded) : trace(std::move(recorded)), source(trace), model(trace) {
    Inquiry inquiry({model, source});
    for (const auto rule : {find_compile_problems,
                            find_removed_names,
                            find_texture_misuse,
                            find_layout_differences,
                            find_kernel_pointer_mistakes,
                            find_host_pointer_mistakes,
                            find_misused_field_addresses,
                            find_divergent_barriers,
                            find_shared_overlays,
                            find_bad_indices,
                            find_borrowed_variables,
                            find_overruns,
                            find_misalignments,
                            find_copy_mistakes,
                            find_forgiven_directions,
                            find_type_mismatches,
                            find_pitch_mistakes,
                            find_lifetime_mistakes,
                            find_members_left_out,
                            find_mixed_up_copies,
                            find_early_copies,
                            find_unwritten_data,
                            find_failed_calls,
                            find_missing_waits,
                            find_stream_races,
                            find_data_races,
                            find_stale_results,
                            find_one_sided_values,
                            find_short_launches,
                            find_fill_mistakes,
                            find_non_finite_results,
                            find_leaks,
                            find_endings}) {
        rule(inquiry);
    }
    findings = folded(model, std::move(inquiry.conclusions));
    if (model.gpu != nullptr && !trace.virtual_run.empty()) adopt_virtual_findings(*this);
    status = status_of(trace, findings);
    quote_locals(*this, trace.blocks);
}

std::vector<Patch> repairs_for(const Analysis& /*analysis*/, const Finding& finding) { return finding.repairs; }

const char* name_of(Severity severity) {
    constexpr base::Words<Severity, 3> names{
        {{Severity::error, "error"}, {Severity::warning, "warning"}, {Severity::note, "note"}}};
    return base::word_for(names, severity);
}

const char* name_of(Status status) {
    constexpr base::Words<Status, 5> names{{{Status::clean, "clean"},
                                            {Status::findings, "findings"},
                                            {Status::compile_error, "compile-error"},
                                            {Status::unsupported, "unsupported"},
                                            {Status::limit, "limit"}}};
    return base::word_for(names, status);
}

}  // namespace structlab::analysis
