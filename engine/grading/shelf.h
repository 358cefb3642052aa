// Whatever grows with the class is kept on a shelf: a sorted map in an unnamed temporary file, of which only a few
// pages are in memory. It is gone when the process ends, however that happens. Failures are thrown as base::Error.
#pragma once

#include <cstdint>
#include <iterator>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "grading/packing.h"

namespace structlab::grading {

// For one thread at a time.
class ByteShelf {
public:
    struct Item {
        std::string key;
        std::string value;
    };

    ByteShelf();
    ~ByteShelf();
    ByteShelf(ByteShelf&&) noexcept;
    ByteShelf& operator=(ByteShelf&&) noexcept;

    // Whether the key is new.
    bool put(std::string_view key, std::string_view value);
    // The item with the lowest key that is not below this one, by unsigned bytes.
    [[nodiscard]] std::optional<Item> from(std::string_view key) const;
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    class Database;
    std::unique_ptr<Database> database_;
    std::size_t size_ = 0;
};

// A part of a key that sorts as the number does.
std::string sortable(std::uint64_t number);

// Value is anything that can be packed. With the default, it is a set of keys.
template <class Value = bool>
class Shelf {
public:
    // Gives copies, in order of their keys. The shelf may be changed meanwhile.
    class Iterator {
    public:
        using value_type = Value;
        using difference_type = std::ptrdiff_t;

        Iterator(const ByteShelf& bytes, std::string prefix) : bytes_(&bytes), prefix_(std::move(prefix)) {
            seek(prefix_);
        }
        const Value& operator*() const { return value_; }
        [[nodiscard]] const std::string& key() const { return key_; }
        Iterator& operator++() {
            seek(key_ + '\0');
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const { return is_at_end_; }

    private:
        void seek(std::string_view key) {
            std::optional<ByteShelf::Item> item = bytes_->from(key);
            is_at_end_ = !item || !item->key.starts_with(prefix_);
            if (is_at_end_) return;
            key_ = std::move(item->key);
            Unpacker{item->value}.all(value_);
        }

        const ByteShelf* bytes_;
        std::string prefix_;
        std::string key_;
        Value value_{};
        bool is_at_end_ = false;
    };

    Shelf() = default;
    Shelf(std::initializer_list<Value> values) {
        for (const Value& value : values) push_back(value);
    }

    // Whether the key is new.
    bool put(std::string_view key, const Value& value = {}) {
        Packer packer;
        packer.all(value);
        return bytes_.put(key, packer.bytes);
    }
    // These two are for a shelf that is used as a list, and given no keys of its own.
    void push_back(const Value& value) { put(sortable(size()), value); }
    [[nodiscard]] Value at(std::size_t index) const { return find(sortable(index)).value(); }

    [[nodiscard]] std::optional<Value> find(std::string_view key) const {
        const std::optional<ByteShelf::Item> item = bytes_.from(key);
        std::optional<Value> value;
        if (item && item->key == key) Unpacker{item->value}.all(value.emplace());
        return value;
    }
    [[nodiscard]] bool contains(std::string_view key) const { return find(key).has_value(); }
    [[nodiscard]] Value front() const { return *begin(); }
    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Iterator begin() const { return Iterator(bytes_, ""); }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }
    // The values whose keys start so.
    [[nodiscard]] auto under(const std::string& prefix) const {
        return std::ranges::subrange(Iterator(bytes_, prefix), end());
    }

private:
    ByteShelf bytes_;
};

}  // namespace structlab::grading

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    template <class Json>
    static void to_json(Json& json, const std::optional<Value>& value) {
        json = value ? Json(*value) : Json();
    }
    static void from_json(const nlohmann::json& json, std::optional<Value>& value) {
        value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
    }
};
