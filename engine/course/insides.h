// Gets the records of blocks for a run: from its journal, or from those that its trace holds.
#pragma once

#include "analysis/finding.h"
#include "trace/block_record.h"

namespace structlab::course {

// Replays the blocks that the findings name, if the run has a journal, and has the findings quote their locals.
void witness_findings(analysis::Analysis& run);
// With the first block of each of the first launches too, so that the file can be stepped into.
void save_with_blocks(const analysis::Analysis& run, const std::filesystem::path& file);

// Throws base::Error, which says why there is none.
std::shared_ptr<const trace::BlockRecord> record_of(const analysis::Analysis& run, const trace::BlockWish& wish);

}  // namespace structlab::course
