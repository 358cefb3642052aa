// The inside of a launch in words, for its picture and for terminals and screen readers.
#pragma once

#include "viewer/layout/inside/inside_view.h"

namespace structlab::viewer {

// "shared", "global".
const char* space_in_words(trace::Storage storage);
// "(2, 1)", "37".
std::string short_index(const trace::Triple& index, const trace::Triple& extent);
// "thread (2, 1)", and its block if that is not the one shown.
std::string thread_in_words(const InsideView& view, const trace::Thread& thread);
// "warp 0", "warps 1–3, 5".
std::string warps_in_words(const std::vector<std::uint32_t>& warps);

// Warps that are in one place. A line of 0 means that they have not begun.
struct WarpGroup {
    trace::Line at;
    trace::StepEnd end = trace::StepEnd::goes_on;
    std::vector<std::uint32_t> warps;
};
std::vector<WarpGroup> warp_groups(const InsideView& view);
std::string groups_in_words(const std::vector<WarpGroup>& groups);

// "cells[4] = 2.5".
std::string element_in_words(const InsideView& view, const Element& element);
std::string value_in_words(const InsideView& view, const Element& element);
// "thread 5 wrote it at line 12".
std::string use_in_words(const InsideView& view, const ElementUse& use);
// "Read 16 times and written once."
std::string uses_in_words(const Selection& selection);
std::string request_in_words(const analysis::Block& block, const trace::MemoryAccess& access);

// What the chosen thread has just done. The first is the heading.
std::vector<std::string> narration_of(const InsideView& view);
// A lesson's, on what the thread's warp has just done.
std::vector<std::string> captions_now(const InsideView& view);
// All that the picture shows.
std::string inside_in_words(const InsideView& view);

}  // namespace structlab::viewer
