#include "judge/criteria.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

namespace structlab::judge {
namespace {

constexpr double tolerance = 1e-5;

bool is_leak(const analysis::Finding& finding) { return finding.code == "leak" || finding.code == "never-freed"; }

std::string where(const Trial& trial, trace::Line at) { return trial.run->source.label(at); }

// For each four-byte value in the run, whether a kernel was the first to store it.
std::map<std::uint32_t, bool> first_writers(const trace::Trace& trace) {
    std::map<std::uint32_t, bool> by_kernel;
    for (const trace::Event& event : trace.events) {
        const auto* store = std::get_if<trace::Store>(&event);
        for (std::size_t at = 0; store != nullptr && at + 4 <= store->bytes.values.size(); at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, &store->bytes.values[at], sizeof word);
            by_kernel.emplace(word, store->writer == trace::Writer::kernel);
        }
    }
    return by_kernel;
}

}  // namespace

void require_right_results() {
    for (const Trial& trial : trials()) {
        const std::vector<double>& expected = trial.problem.expected;
        if (trial.run->model.end->kind != trace::EndKind::exited || trial.results.size() != expected.size()) {
            fail(trial, fmt::format("With size {}, the program stopped before it gave its results.", trial.size));
        }
        for (std::size_t index = 0; index < expected.size(); ++index) {
            if (std::abs(trial.results[index] - expected[index]) <= tolerance * std::abs(expected[index])) continue;
            fail(trial, fmt::format("With size {}, result {} is {}, and should be {}.", trial.size, index,
                                    trial.results[index], expected[index]));
        }
    }
}

void require_kernel_did_the_work() {
    std::size_t from_kernel = 0;
    std::size_t total = 0;
    for (const Trial& trial : trials()) {
        if (trial.run->trace.sources.size() > 2)
            fail(trial,
                 "The answer must be in this one file, and it includes " + trial.run->trace.sources.back().name + ".");
        const std::map<std::uint32_t, bool> by_kernel = first_writers(trial.run->trace);
        const auto is_kernels = [&](std::uint32_t word) { return by_kernel.contains(word) && by_kernel.at(word); };
        for (const double value : trial.problem.expected) {
            if (std::ranges::count(trial.problem.inputs, value) > 0) continue;
            ++total;
            const bool found = is_kernels(std::bit_cast<std::uint32_t>(static_cast<float>(value))) ||
                               is_kernels(static_cast<std::uint32_t>(std::llround(value)));
            from_kernel += found ? 1 : 0;
        }
    }
    // A few results equal something that the host happened to store, such as a size.
    if (from_kernel * 5 < total * 4) fail(trials().front(), "The right results did not come from a kernel.");
}

void require_no_findings() {
    for (const Trial& trial : trials()) {
        for (const analysis::Finding& finding : trial.run->findings) {
            if (finding.severity == analysis::Severity::note || is_leak(finding)) continue;
            fail(trial, fmt::format("With size {}: {}: {}.", trial.size, where(trial, finding.cause), finding.message));
        }
    }
}

void require_no_leaks() {
    for (const Trial& trial : trials()) {
        for (const analysis::Object& object : trial.run->model.objects) {
            if (object.is_variable() || object.is_host_only() || object.death.event != nullptr) continue;
            fail(trial,
                 fmt::format("{}: the memory for {} was not freed.", where(trial, object.birth->at), object.handle));
        }
    }
}

void require_no_memory_that_both_reach() {
    for (const Trial& trial : trials()) {
        for (const auto& touch : trial.run->model.touches) {
            const analysis::Object& object = *trial.run->model.object(touch->object);
            if (touch->by_host || object.is_device_only()) continue;
            fail(trial,
                 fmt::format(
                     "{}: the kernel uses managed, pinned or registered memory, and this exercise is about copying.",
                     where(trial, object.birth->at)));
        }
    }
}

void require_kernel_reads(trace::Storage storage, const std::string& message) {
    for (const Trial& trial : trials()) {
        const analysis::Model& model = trial.run->model;
        const auto is_there = [&](const auto& touch) {
            return !touch->by_host && model.object(touch->object)->storage() == storage;
        };
        if (!trial.problem.expected.empty() && std::ranges::none_of(model.touches, is_there)) fail(trial, message);
    }
}

}  // namespace structlab::judge
