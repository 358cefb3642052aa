#include "viewer/export/page_data.h"

#include <fmt/format.h>
#include <zlib.h>

#include <sstream>

#include "viewer/layout/palette.h"
#include "viewer/layout/svg.h"
#include "viewer/layout/tokens.h"

namespace structlab::viewer {
namespace {

std::string in_base_64(const std::vector<Bytef>& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t index = at; index < at + 3; ++index)
            group = group << 8 | (index < bytes.size() ? bytes[index] : 0);
        for (std::size_t digit = 0; digit < 4; ++digit)
            text += at + digit <= bytes.size() ? digits[group >> (18 - 6 * digit) & 63] : '=';
    }
    return text;
}

}  // namespace

Json Pieces::runs_of(const std::vector<std::string>& wanted) {
    std::vector<std::size_t> runs;
    for (const std::string& piece : wanted) {
        const auto [entry, is_new] = indices_.try_emplace(piece, all.size());
        if (is_new) bytes += all.emplace_back(piece).size();
        if (runs.empty() || runs.back() != entry->second) runs.insert(runs.end(), 2, entry->second);
        ++runs.back();
    }
    bytes += runs.size() * sizeof(std::size_t);
    return runs;
}

Json Pieces::runs_of_lines(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line + "\n");
    return runs_of(lines);
}

std::vector<std::string> page_elements(const Scene& scene) {
    return svg_elements(scene,
                        [](Ink ink) { return ink == Ink::none ? "none" : "var(--" + shades_of(ink).name + ")"; });
}

std::string key_of(trace::Line line) { return fmt::format("{}:{}", line.file, line.line); }

Json coloured(std::string_view line) {
    std::vector<std::string> all;
    for (const Token& token : tokens_of(line)) all.insert(all.end(), {token.text, shades_of(token.ink).name});
    return all;
}

Json listing_of(const std::string& name, const std::string& text) {
    Json lines = Json::array();
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(coloured(line));
    return {{"name", name}, {"lines", lines}};
}

std::string json_text(const Json& data) { return data.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string packed_for_page(const Json& data) {
    const std::string text = json_text(data);
    uLongf size = compressBound(text.size());
    std::vector<Bytef> bytes(size);
    if (compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) != Z_OK)
        throw std::bad_alloc();
    bytes.resize(size);
    return in_base_64(bytes);
}

}  // namespace structlab::viewer
