// A value as bytes, for a shelf. Only the process that packed them reads them, so they have no names and no version,
// and cost a small part of what JSON does.
#pragma once

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Lets a struct lie on a shelf. It does not compile unless every member is named.
#define STRUCTLAB_PACKED(Type, ...)                             \
    template <class Whole, class Visit>                         \
        requires std::same_as<std::remove_const_t<Whole>, Type> \
    void visit_members(Whole& packed_whole, Visit& visit) {     \
        auto& [__VA_ARGS__] = packed_whole;                     \
        visit.all(__VA_ARGS__);                                 \
    }
// The same for one that is also kept in a file, as JSON. A member that the file lacks gets its default.
#define STRUCTLAB_PACKED_AND_KEPT(Type, ...) \
    STRUCTLAB_PACKED(Type, __VA_ARGS__)      \
    NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__)

namespace structlab::grading {

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value>;

struct Packer {
    std::string bytes;

    void all(const auto&... values) { (put(values), ...); }

private:
    void put(const auto& value) { visit_members(value, *this); }
    void put(const Plain auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
    void put(const std::string& text) {
        put(text.size());
        bytes += text;
    }
    template <class First, class Second>
    void put(const std::pair<First, Second>& pair) {
        all(pair.first, pair.second);
    }
    template <class Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        if (value) put(*value);
    }
    template <class Value>
    void put(const std::vector<Value>& values) {
        put(values.size());
        for (const Value& value : values) put(value);
    }
    template <class Key, class Value>
    void put(const std::map<Key, Value>& values) {
        put(values.size());
        for (const auto& entry : values) put(entry);
    }
};

// What it fills may hold an earlier value, whose memory is used again.
struct Unpacker {
    std::string_view bytes;

    void all(auto&... values) { (take(values), ...); }

private:
    template <class Value>
    Value next() {
        Value value{};
        take(value);
        return value;
    }
    void take(auto& value) { visit_members(value, *this); }
    void take(Plain auto& value) {
        std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
        bytes.remove_prefix(sizeof value);
    }
    void take(std::string& text) {
        const auto size = next<std::size_t>();
        text = bytes.substr(0, size);
        bytes.remove_prefix(size);
    }
    template <class First, class Second>
    void take(std::pair<First, Second>& pair) {
        all(pair.first, pair.second);
    }
    template <class Value>
    void take(std::optional<Value>& value) {
        value = next<bool>() ? std::optional(next<Value>()) : std::nullopt;
    }
    template <class Value>
    void take(std::vector<Value>& values) {
        values.resize(next<std::size_t>());
        for (Value& value : values) take(value);
    }
    void take(std::vector<bool>& values) {
        values.resize(next<std::size_t>());
        for (auto&& value : values) value = next<bool>();
    }
    template <class Key, class Value>
    void take(std::map<Key, Value>& values) {
        values.clear();
        for (auto count = next<std::size_t>(); count > 0; --count)
            values.insert(values.end(), next<std::pair<Key, Value>>());
    }
};

}  // namespace structlab::grading
