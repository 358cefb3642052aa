#include "viewer/layout/scene.h"

#include <algorithm>

namespace structlab::viewer {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::size_t offset_of_character(std::string_view text, std::size_t index) {
    std::size_t offset = 0;
    for (; offset < text.size(); ++offset) {
        if (starts_character(text[offset]) && index-- == 0) break;
    }
    return offset;
}

}  // namespace

float mono_width(std::string_view text, float size) {
    return static_cast<float>(std::ranges::count_if(text, starts_character)) * size * mono_advance;
}

std::string fit_mono(const std::string& text, float size, float width) {
    const auto length = static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
    const auto room = static_cast<std::size_t>(std::max(width / (size * mono_advance) + 0.01F, 0.0F));
    if (length <= room) return text;
    if (room == 0) return {};
    const std::size_t tail = (room - 1) / 2;
    return text.substr(0, offset_of_character(text, room - 1 - tail)) + "…" +
           text.substr(offset_of_character(text, length - tail));
}

}  // namespace structlab::viewer
