#include "course/insides.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/inside/launches.h"
#include "analysis/inside/witnesses.h"
#include "analysis/rows.h"
#include "base/error.h"
#include "toolchain/replay.h"

namespace structlab::course {
namespace {

using trace::BlockEnd;
using trace::BlockWish;

// Of a block that a trace keeps.
constexpr std::uint64_t kept_step_bytes = 2 << 20;
constexpr std::uint64_t kept_area_bytes = 256 << 10;
// Past these, a trace keeps only each kernel's first launch.
constexpr std::uint64_t most_kept_launches = 32;
constexpr std::size_t most_kept_blocks = 64;

// Without the blocks, a finding says less and a saved trace has fewer to enter; neither is wrong.
analysis::BlockRecords records_to_keep(const analysis::Analysis& run, std::vector<BlockWish> wishes) {
    if (!run.trace.journal || wishes.empty()) return {};
    for (BlockWish& wish : wishes) {
        wish.step_bytes = kept_step_bytes;
        wish.area_bytes = kept_area_bytes;
    }
    try {
        analysis::BlockRecords records = toolchain::replay(run.trace, wishes);
        std::erase_if(records, [](const auto& record) { return record->steps.empty(); });
        return records;
    } catch (const base::Error&) {
        return {};
    }
}

bool holds(const trace::BlockRecord& record, const BlockWish& wish) {
    if (record.launch != wish.launch || record.block != wish.block) return false;
    const auto has = [&](std::uint64_t step) { return step - record.first_step < record.steps.size(); };
    if (wish.moments.empty()) return has(wish.first_step);
    return std::ranges::any_of(record.sightings, [&](const trace::Sighting& sighting) {
        return has(sighting.step) && std::ranges::count(wish.moments, sighting.moment) > 0;
    });
}

std::string what_is_saved(const analysis::Analysis& run, const analysis::NumberedLaunch& launch,
                          const BlockWish& wish) {
    std::set<trace::Triple> blocks;
    for (const auto& record : run.trace.blocks) {
        if (record->launch == wish.launch) blocks.insert(record->block);
    }
    if (blocks.contains(wish.block)) return "only a stretch of this block's steps";
    if (blocks.empty()) return fmt::format("no block of launch {}", wish.launch);
    std::vector<std::string> names;
    names.reserve(blocks.size());
    for (const trace::Triple& block : blocks) names.push_back(analysis::index_in_words(block, launch->grid));
    return fmt::format("only block {} of launch {}", fmt::join(names, " and block "), wish.launch);
}

}  // namespace

void witness_findings(analysis::Analysis& run) {
    if (!run.trace.journal) return;
    run.trace.blocks = records_to_keep(run, analysis::blocks_in_findings(run));
    analysis::quote_locals(run, run.trace.blocks);
}

void save_with_blocks(const analysis::Analysis& run, const std::filesystem::path& file) {
    std::vector<BlockWish> wishes;
    std::set<std::string> kernels;
    for (std::uint64_t number = 1; number <= run.model.launches.size() && wishes.size() < most_kept_blocks; ++number) {
        const trace::Launch& launch = *run.model.launches[number - 1];
        const BlockWish wish{.launch = number};
        const bool is_first = kernels.insert(launch.kernel).second;
        if (launch.declared && (is_first || number <= most_kept_launches) &&
            std::ranges::none_of(run.trace.blocks, [&](const auto& record) { return holds(*record, wish); }))
            wishes.push_back(wish);
    }
    trace::Trace saved = run.trace;
    std::ranges::copy(records_to_keep(run, std::move(wishes)), std::back_inserter(saved.blocks));
    trace::save(saved, file);
}

std::shared_ptr<const trace::BlockRecord> record_of(const analysis::Analysis& run, const BlockWish& wish) {
    const analysis::NumberedLaunch launch = analysis::launch_that_ran(run.model, wish.launch);
    analysis::require_within(launch, {wish.block, {}});
    if (run.model.gpu != nullptr)
        throw base::Error("a run on a real GPU has no steps inside its kernels; run it without --gpu");
    if (!run.trace.journal) {
        const auto saved =
            std::ranges::find_if(run.trace.blocks, [&](const auto& record) { return holds(*record, wish); });
        if (saved != run.trace.blocks.end()) return *saved;
        throw base::Error(fmt::format("this saved run keeps {}; open the program itself for the rest",
                                      what_is_saved(run, launch, wish)));
    }
    const std::shared_ptr<const trace::BlockRecord> record = toolchain::replay(run.trace, {wish}).front();
    const std::string block = analysis::index_in_words(wish.block, launch->grid);
    if (record->end == BlockEnd::not_kept)
        throw base::Error(
            fmt::format("launch {0} was not kept, because the run's data had outgrown the room for it; `structlab "
                        "inspect --launch {0}` keeps that one alone",
                        wish.launch));
    if (record->end == BlockEnd::not_reached)
        throw base::Error(fmt::format("block {} never ran, because the launch was stopped in an earlier one", block));
    if (record->steps.empty() && wish.only_warp < 0 && wish.watched_size == 0)
        throw base::Error(fmt::format("block {} of {} runs no line of your own", block, launch->kernel));
    return record;
}

}  // namespace structlab::course
