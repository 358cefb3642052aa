// Opens the inside of a launch from a view of the whole run, and runs its errands.
#pragma once

#include "viewer/layout/inside/inside_view.h"
#include "viewer/layout/run_view.h"
#include "viewer/options.h"

namespace structlab::viewer {

// The launch that the current step asks for or runs, or else the next that ran a kernel of the user's, going round.
std::optional<analysis::NumberedLaunch> launch_to_enter(const RunView& view);
// With no thread named: at the start of the one that a lesson speaks of, or else on a finding's threads, if that launch
// has any. These two throw base::Error.
std::unique_ptr<InsideView> inside_of(const RunView& view, std::uint64_t launch,
                                      const std::optional<trace::Thread>& thread = {});
std::unique_ptr<InsideView> inside_as_asked(const RunView& view, const Options& options);

// This may run the launch again, so the window calls it on another thread.
SharedBlock fetched(const analysis::Analysis& run, const trace::BlockWish& wish, const trace::Triple& threads);
void fetch_at_once(InsideView& view);

}  // namespace structlab::viewer
