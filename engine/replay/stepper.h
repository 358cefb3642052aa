// Runs a launch up to one of its blocks, and records that block's steps.
#pragma once

#include "replay/journal_reader.h"
#include "trace/block_record.h"

namespace structlab::replay {

trace::BlockRecord record_block(Restored& restored, const trace::BlockWish& wish);

}  // namespace structlab::replay
