// Records bytes that move, for the runtime's copies and for the host's own memcpy and memset.
#pragma once

#include "recorder/session.h"

namespace structlab::recorder {

// Call first. Gives how many bytes may be written: an overrun of a heap block is cut off in its red zone, where it
// cannot wreck the recorder.
std::uint64_t before_transfer(Session& current, const trace::Transfer& transfer);
void after_transfer(Session& current, const trace::Transfer& transfer);

}  // namespace structlab::recorder
