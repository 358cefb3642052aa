#include "toolchain/replay.h"

#include <fmt/format.h>

#include <fstream>

#include "base/files.h"
#include "base/process.h"
#include "toolchain/installation.h"
#include "trace/block_format.h"

namespace structlab::toolchain {
namespace {

constexpr std::chrono::seconds longest_replay{300};

std::filesystem::path file_table_of(const std::filesystem::path& journal) { return journal / "files"; }

}  // namespace

std::shared_ptr<const std::filesystem::path> new_journal(const trace::FileTable& files) {
    const auto folder = std::make_shared<base::ScratchFolder>();
    base::write_file(file_table_of(folder->path()), files.encode());
    base::write_file(journal_file(folder->path()), "");
    return {folder, &folder->path()};
}

std::filesystem::path journal_file(const std::filesystem::path& journal) { return journal / "journal"; }

std::vector<std::shared_ptr<const trace::BlockRecord>> replay(const trace::Trace& run,
                                                              const std::vector<trace::BlockWish>& wishes) {
    const base::ScratchFolder scratch;
    const std::filesystem::path asked = scratch.path() / "wishes";
    const std::filesystem::path answered = scratch.path() / "records";
    base::write_file(asked, trace::encode(wishes));
    const base::Finished finished =
        base::run_command({.arguments = {program_folder() / "structlab-replay", journal_file(*run.journal),
                                         file_table_of(*run.journal), asked, answered},
                           .time_limit = longest_replay});
    if (finished.ran_out_of_time)
        throw base::Error(
            fmt::format("the launch had not come to that block after {} seconds", longest_replay.count()));
    if (finished.exit_code != 0)
        throw base::Error("the launch could not be run again: " +
                          (finished.errors.empty() ? fmt::format("status {}", finished.exit_code) : finished.errors));
    std::ifstream input(answered, std::ios::binary);
    std::vector<std::shared_ptr<const trace::BlockRecord>> records(wishes.size());
    for (auto& record : records) {
        record = std::make_shared<trace::BlockRecord>(trace::receive_block(input));
        validate(*record, run.sources);
    }
    return records;
}

}  // namespace structlab::toolchain
