// Runs launches again from a run's journal, to see inside their blocks. The host program takes no part.
#pragma once

#include "trace/block_record.h"
#include "trace/settings.h"

namespace structlab::toolchain {

std::shared_ptr<const std::filesystem::path> new_journal(const trace::FileTable& files);
std::filesystem::path journal_file(const std::filesystem::path& journal);

// One record for each wish. The run must have a journal. Throws base::Error.
std::vector<std::shared_ptr<const trace::BlockRecord>> replay(const trace::Trace& run,
                                                              const std::vector<trace::BlockWish>& wishes);

}  // namespace structlab::toolchain
