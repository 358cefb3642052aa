#include "trace/plain_lines.h"

#include <algorithm>
#include <charconv>

#include "trace/schema.h"

namespace structlab::trace {
namespace {

template <class Body>
constexpr bool is_frequent = std::is_same_v<Body, Step> || std::is_same_v<Body, Birth> || std::is_same_v<Body, Death> ||
                             std::is_same_v<Body, Store> || std::is_same_v<Body, Contents>;

bool needs_no_escape(char character) {
    return character >= ' ' && character <= '~' && character != '"' && character != '\\';
}

// Each `write` and `read` gives false for a value that is not plain.
struct PlainWriter {
    std::string text;

    template <class Value>
    bool write(const Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            text += value ? "true" : "false";
        } else if constexpr (std::is_unsigned_v<Value>) {
            std::array<char, 20> digits{};
            text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
        } else if constexpr (std::is_enum_v<Value>) {
            return write(std::string_view(name_in(names_of(value), value)));
        } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
            text.append(1, '"').append(value).append(1, '"');
            return std::ranges::all_of(value, needs_no_escape);
        } else if constexpr (std::is_same_v<Value, Bytes>) {
            text.append(1, '"').append(hexadecimal(value)).append(1, '"');
        } else if constexpr (std::is_same_v<Value, Line>) {
            return write(std::array{value.file, value.line});
        } else if constexpr (std::ranges::range<Value>) {
            text += '[';
            for (const auto& element : value) {
                if (text.back() != '[') text += ',';
                if (!write(element)) return false;
            }
            text += ']';
        } else if constexpr (is_frequent<Value>) {
            return write_members(value);
        } else {
            return false;
        }
        return true;
    }

    template <class Body>
    bool write_members(const Body& body) {
        static const Body defaults;
        bool is_plain = true;
        text += '{';
        for_each_member(body, [&](std::string_view name, auto member) {
            if (is_left_out(body.*member, defaults.*member)) return;
            text.append(text.back() == '{' ? "\"" : ",\"").append(name).append("\":");
            is_plain = write(body.*member) && is_plain;
        });
        text += '}';
        return is_plain;
    }
};

struct PlainReader {
    std::string_view rest;

    bool take(std::string_view expected) {
        if (!rest.starts_with(expected)) return false;
        rest.remove_prefix(expected.size());
        return true;
    }

    bool read_word(std::string_view& word) {
        if (!take("\"")) return false;
        word = {rest.begin(), std::ranges::find_if_not(rest, needs_no_escape)};
        rest.remove_prefix(word.size());
        return take("\"");
    }

    template <class Value>
    bool read(Value& value) {
        std::string_view word;
        if constexpr (std::is_same_v<Value, bool>) {
            value = take("true");
            return value || take("false");
        } else if constexpr (std::is_unsigned_v<Value>) {
            if (take("0")) return value = 0, true;
            const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
            rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
            return error == std::errc();
        } else if constexpr (std::is_enum_v<Value>) {
            if (!read_word(word)) return false;
            for (const auto& [known, name] : names_of(value)) {
                if (word == name) return value = known, true;
            }
            return false;
        } else if constexpr (std::is_same_v<Value, std::string>) {
            return read_word(word) && (value = word, true);
        } else if constexpr (std::is_same_v<Value, Bytes>) {
            if (!take("\"")) return false;
            word = rest.substr(0, rest.find('"'));
            rest.remove_prefix(word.size());
            return take("\"") && read_hexadecimal(word, value);
        } else if constexpr (std::is_same_v<Value, Line>) {
            return take("[") && read(value.file) && take(",") && read(value.line) && take("]");
        } else if constexpr (std::is_same_v<Value, std::vector<Line>>) {
            value.clear();
            bool is_plain = take("[") && read(value.emplace_back());
            while (is_plain && take(",")) is_plain = read(value.emplace_back());
            return is_plain && take("]");
        } else {
            return false;
        }
    }

    template <class Body>
    bool read_members(Body& body) {
        if (take("{}")) return true;
        for (bool has_more = take("{"); has_more; has_more = take(",")) {
            std::string_view key;
            if (!read_word(key) || !take(":")) return false;
            bool was_read = false;
            for_each_member(body, [&](std::string_view name, auto member) {
                if (name == key) was_read = read(body.*member);
            });
            if (!was_read) return false;
            if (take("}")) return true;
        }
        return false;
    }

    template <std::size_t Index = 0>
    std::optional<Event> read_event(std::string_view name) {
        if constexpr (Index == event_names.size()) {
            return std::nullopt;
        } else {
            if constexpr (is_frequent<std::variant_alternative_t<Index, Event>>) {
                if (name == event_names[Index]) {
                    std::optional<Event> event(std::in_place, std::in_place_index<Index>);
                    if (!read_members(std::get<Index>(*event)) || rest != "]") event.reset();
                    return event;
                }
            }
            return read_event<Index + 1>(name);
        }
    }
};

}  // namespace

std::optional<std::string> encode_plainly(const Event& event) {
    constexpr std::size_t usual_length = 200;
    PlainWriter writer;
    writer.text.reserve(usual_length);
    writer.text.append("[\"").append(event_names[event.index()]).append("\",");
    if (!std::visit([&](const auto& body) { return writer.write(body); }, event)) return std::nullopt;
    return std::move(writer.text += "]\n");
}

std::optional<Event> decode_plainly(std::string_view line) {
    PlainReader reader{line};
    std::string_view name;
    if (!reader.take("[") || !reader.read_word(name) || !reader.take(",")) return std::nullopt;
    return reader.read_event(name);
}

}  // namespace structlab::trace
