// Runs a whole launch, to see which threads read and write a few bytes.
#pragma once

#include "replay/journal_reader.h"
#include "trace/block_record.h"

namespace structlab::replay {

// It has only sightings, and `goes_on` if there were more.
trace::BlockRecord watch_bytes(Restored& restored, const trace::BlockWish& wish);

}  // namespace structlab::replay
