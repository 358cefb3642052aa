// A run as a page's data: its sources and findings, and each step drawn for a wide page and for a narrow one.
#pragma once

#include "viewer/export/page_threads.h"

namespace structlab::viewer {

// The page opens at the view's step, or on the thread that `opened` follows. Of a long run, it has only some of the
// steps (docs/browser.md).
Json run_for_page(RunView view, const ThreadRoom& room, InsideView* opened = nullptr);
Json finding_for_page(const analysis::Finding& finding);

}  // namespace structlab::viewer
