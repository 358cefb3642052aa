// What findings learn from inside the blocks that they name.
#pragma once

#include "analysis/finding.h"
#include "trace/block_record.h"

namespace structlab::analysis {

using BlockRecords = std::vector<std::shared_ptr<const trace::BlockRecord>>;

// One for each block in which one of the first findings has a moment.
std::vector<trace::BlockWish> blocks_in_findings(const Analysis& analysis);

// Null if the record is of another launch, or the moment was not seen.
const trace::Sighting* sighting_of(const Model& model, const Beat& beat, const trace::BlockRecord& record);

// Adds the locals that made an index to the sentences about it.
void quote_locals(Analysis& analysis, const BlockRecords& records);

}  // namespace structlab::analysis
