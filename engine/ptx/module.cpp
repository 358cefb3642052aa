#include "ptx/module.h"

#include <algorithm>
#include <array>
#include <utility>

namespace structlab::ptx {

std::optional<Type> type_named(std::string_view name) {
    using enum Type::Kind;
    static constexpr auto types = std::to_array<std::pair<std::string_view, Type>>({
        {"b8", {bits, 1}},
        {"b16", {bits, 2}},
        {"b32", {bits, 4}},
        {"b64", {bits, 8}},
        {"b128", {bits, 16}},
        {"u8", {unsigned_integer, 1}},
        {"u16", {unsigned_integer, 2}},
        {"u32", {unsigned_integer, 4}},
        {"u64", {unsigned_integer, 8}},
        {"s8", {signed_integer, 1}},
        {"s16", {signed_integer, 2}},
        {"s32", {signed_integer, 4}},
        {"s64", {signed_integer, 8}},
        {"f16", {half, 2}},
        {"f16x2", {half_pair, 4}},
        {"f32", {real, 4}},
        {"f64", {real, 8}},
        {"pred", {predicate, 0}},
        {"texref", {bits, 8}},
        {"surfref", {bits, 8}},
    });
    const auto* found = std::ranges::find(types, name, &std::pair<std::string_view, Type>::first);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Space> space_named(std::string_view name) {
    static constexpr std::array<std::pair<std::string_view, Space>, 5> spaces{{{"global", Space::global},
                                                                               {"const", Space::constant},
                                                                               {"shared", Space::shared},
                                                                               {"local", Space::local},
                                                                               {"param", Space::parameter}}};
    name = name.substr(0, name.find("::"));
    for (const auto& [spelling, space] : spaces) {
        if (name == spelling) return space;
    }
    return std::nullopt;
}

}  // namespace structlab::ptx
