// The insides of launches as a page's data: some threads, each with a drawing for each of its steps.
#pragma once

#include "viewer/export/page_data.h"
#include "viewer/layout/inside/inside_view.h"
#include "viewer/layout/run_view.h"

namespace structlab::viewer {

// For threads other than those of findings. The last that goes in may pass it.
struct ThreadRoom {
    std::size_t steps = 0;
    std::size_t bytes = 0;  // before packing
};

// The thread that `opened` follows, if there is one; the threads of findings; and then, while there is room, those of
// each launch's first block, taking the launches in turn. This runs those launches again.
Json threads_for_page(const RunView& view, const ThreadRoom& room, InsideView* opened);
// The same for one thread, around one of its steps. Throws base::Error, which says why it cannot be shown.
Json thread_for_page(const RunView& view, std::uint64_t launch, const trace::Thread& thread, std::size_t step);

}  // namespace structlab::viewer
