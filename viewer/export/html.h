// The one page that browsers get (export/page). It has a run or a course in it, and paints scenes that are made here.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "viewer/layout/run_view.h"

namespace structlab::viewer {

class InsideView;

// Where it may get more: from nowhere, from scripts beside it, or from the server that sent it.
enum class PageKind : std::uint8_t { run, site, live };

std::string page_with(PageKind kind, const nlohmann::json& data);
bool is_page_of_a_site(std::string_view text);

// A whole run, as a page that needs no other file. It opens at the view's step, or on the thread that `opened` follows.
std::string html_of_run(RunView view, const std::string& title, bool is_light, InsideView* opened = nullptr);

}  // namespace structlab::viewer
