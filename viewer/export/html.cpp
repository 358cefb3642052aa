#include "viewer/export/html.h"

#include <fmt/format.h>

#include "base/words.h"
#include "viewer/export/page_run.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/svg.h"

namespace structlab::viewer {
namespace {

constexpr std::string_view page_template =
#include "page.inc"
    ;

constexpr ThreadRoom room_in_a_run{1500, 4'000'000};
constexpr base::Words<PageKind, 3> page_kinds{
    {{PageKind::run, "run"}, {PageKind::site, "site"}, {PageKind::live, "live"}}};
// How each ends the list of where scripts may come from, in its Content-Security-Policy.
constexpr base::Words<PageKind, 3> page_sources{
    {{PageKind::run, ""}, {PageKind::site, " 'self' file:"}, {PageKind::live, "; connect-src 'self'"}}};

std::string inks_as_css() {
    std::string text;
    for (const bool is_light : {false, true}) {
        text += is_light ? ":root.light { color-scheme: light;" : ":root { color-scheme: dark;";
        for (const Shades& shades : palette())
            text += fmt::format(" --{}: {};", shades.name, theme_paints(is_light)(shades.ink));
        text += " }\n";
    }
    return text;
}

}  // namespace

std::string page_with(PageKind kind, const Json& data) {
    std::string text(page_template);
    const auto fill = [&](std::string_view slot, const std::string& value) {
        text.replace(text.find(slot), slot.size(), value);
    };
    fill("PAGE_KIND", base::word_for(page_kinds, kind));
    fill("PAGE_SOURCES", base::word_for(page_sources, kind));
    fill("PAGE_INKS", inks_as_css());
    fill("PAGE_DATA", packed_for_page(data));
    return text;
}

bool is_page_of_a_site(std::string_view text) {
    return text.find(R"(data-structlab="site")") != std::string_view::npos;
}

std::string html_of_run(RunView view, const std::string& title, bool is_light, InsideView* opened) {
    return page_with(
        PageKind::run,
        {{"title", title}, {"light", is_light}, {"run", run_for_page(std::move(view), room_in_a_run, opened)}});
}

}  // namespace structlab::viewer
