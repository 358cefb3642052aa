// One table of a lesson.toml or an exercise.toml. Each failure is a base::Error that names the file, line and key.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace structlab::course {

class Table {
public:
    Table(const toml::table& table, std::filesystem::path file) : table_(table), file_(std::move(file)) {}

    [[nodiscard]] bool has(std::string_view key) const { return table_.contains(key); }
    [[nodiscard]] bool has_tables(std::string_view key) const { return table_[key].is_array_of_tables(); }
    template <class Value>
    [[nodiscard]] Value get(std::string_view key) const {
        const std::optional<Value> value = table_[key].value<Value>();
        if (!value) fail(key);
        return *value;
    }
    template <class Value>
    [[nodiscard]] Value get(std::string_view key, Value fallback) const {
        return has(key) ? get<Value>(key) : std::move(fallback);
    }
    template <class Value>
    [[nodiscard]] std::optional<Value> get_if(std::string_view key) const {
        return has(key) ? std::optional(get<Value>(key)) : std::nullopt;
    }
    // In these two, lines are joined, as in Markdown; an empty line starts a paragraph.
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    // As they are written; none if the key is missing.
    [[nodiscard]] std::vector<std::string> strings(std::string_view key) const;
    [[nodiscard]] std::vector<Table> tables(std::string_view key) const;
    // Empty if the key is missing.
    [[nodiscard]] Table table(std::string_view key) const;

    void allow_only(const std::vector<std::string_view>& keys) const;
    [[noreturn]] void fail(std::string_view key, const std::string& problem = "is missing or has the wrong type") const;

private:
    [[nodiscard]] const toml::array& array(std::string_view key) const;

    const toml::table& table_;
    std::filesystem::path file_;
};

}  // namespace structlab::course
