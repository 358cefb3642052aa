// The forms that a page's data takes. Users' text is plain text in it; markup comes only from the SVG writer.
#pragma once

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "viewer/layout/scene.h"

namespace structlab::viewer {

using Json = nlohmann::json;

// Most of one step's drawing is the step before's, so each piece is stored once, and a step lists runs of them.
class Pieces {
public:
    Json runs_of(const std::vector<std::string>& wanted);
    Json runs_of_lines(const std::string& text);

    std::vector<std::string> all;
    std::size_t bytes = 0;  // of those and of the runs, roughly

private:
    std::unordered_map<std::string, std::size_t> indices_;
};

// With the style sheet's variables for colours.
std::vector<std::string> page_elements(const Scene& scene);
// "file:line".
std::string key_of(trace::Line line);
// Each token's text, and then its ink.
Json coloured(std::string_view line);
Json listing_of(const std::string& name, const std::string& text);

// Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& data);
// Deflated, in base 64: small, and with no character that means anything to HTML or to a script.
std::string packed_for_page(const Json& data);

}  // namespace structlab::viewer
