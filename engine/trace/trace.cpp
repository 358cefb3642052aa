#include "trace/trace.h"

#include <charconv>
#include <cstring>
#include <fstream>

#include "trace/block_format.h"
#include "trace/migration.h"
#include "trace/plain_lines.h"
#include "trace/schema.h"

namespace structlab::trace {
namespace {

constexpr std::string_view signature = R"({"format":"structlab-trace",)";
constexpr std::string_view block_name = "block";
constexpr int deepest_json = 16;

std::string line_of(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

nlohmann::json parse_line(const std::string& line) {
    return nlohmann::json::parse(line, [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        if (depth > deepest_json) throw FormatError("the trace nests too deeply");
        return true;
    });
}

template <std::size_t Index = 0>
Event decode(const std::string& name, const nlohmann::json& body) {
    if constexpr (Index == event_names.size()) {
        throw FormatError("'" + name + "' is not an event of the trace format");
    } else {
        if (name == event_names[Index]) return body.get<std::variant_alternative_t<Index, Event>>();
        return decode<Index + 1>(name, body);
    }
}

}  // namespace

std::string hexadecimal(const Bytes& bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text(2 * bytes.values.size(), '0');
    char* next = text.data();
    for (const std::uint8_t byte : bytes.values) {
        *next++ = digits[byte >> 4];
        *next++ = digits[byte & 15];
    }
    return text;
}

bool read_hexadecimal(std::string_view text, Bytes& bytes) {
    bytes.values.resize(text.size() / 2);
    // A table, since a viewed run has megabytes of these.
    static constexpr auto digits = [] {
        std::array<std::int8_t, 256> all{};
        all.fill(-1);
        for (std::int8_t digit = 0; digit < 16; ++digit)
            all["0123456789abcdef"[digit]] = all["0123456789ABCDEF"[digit]] = digit;
        return all;
    }();
    int flaws = 0;
    for (std::size_t index = 0; index < bytes.values.size(); ++index) {
        const auto digit = [&](std::size_t at) { return int{digits[static_cast<unsigned char>(text[at])]}; };
        const int value = digit(2 * index) * 16 | digit(2 * index + 1);
        bytes.values[index] = static_cast<std::uint8_t>(value);
        flaws |= value;
    }
    return flaws >= 0;
}

void to_json(nlohmann::json& json, const Bytes& bytes) { json = hexadecimal(bytes); }

void from_json(const nlohmann::json& json, Bytes& bytes) {
    if (!read_hexadecimal(json.get_ref<const std::string&>(), bytes))
        throw FormatError("the trace has bytes that are not hexadecimal");
}

std::string encode(const Event& event) {
    if (std::optional<std::string> line = encode_plainly(event)) return std::move(*line);
    return std::visit(
        [&](const auto& body) { return line_of(nlohmann::json::array({event_names[event.index()], body})); }, event);
}

bool read_events(std::istream& input, Trace& trace, int version) {
    std::vector<Event>& events = trace.events;
    for (std::string line; std::getline(input, line);) {
        if (line.find_first_not_of(" \r") == std::string::npos) continue;
        if (std::optional<Event> event = version != 1 ? decode_plainly(line) : std::nullopt) {
            events.push_back(std::move(*event));
            continue;
        }
        try {
            nlohmann::json json = parse_line(line);
            if (version == 1) migrate_event_of_format_1(json.at(0), json.at(1));
            if (const auto& name = json.at(0).get_ref<const std::string&>(); name == block_name) {
                trace.blocks.push_back(std::make_shared<BlockRecord>(block_from(json.at(1))));
            } else {
                events.push_back(decode(name, json.at(1)));
            }
        } catch (const nlohmann::json::exception& error) {
            if (input.eof()) return false;
            throw FormatError("the trace is damaged at event " + std::to_string(events.size() + 1) + ": " +
                              error.what());
        }
    }
    return true;
}

void write(const Trace& trace, std::ostream& output) {
    output << line_of({{"format", "structlab-trace"},
                       {"version", format_version},
                       {"run", static_cast<const Header&>(trace)},
                       {"total_events", trace.events.size() + (trace.cut_off ? 1 : 0)}});
    for (const Event& event : trace.events) output << encode(event);
    for (const auto& block : trace.blocks) output << line_of(nlohmann::json::array({block_name, json_of(*block)}));
}

Trace read(std::istream& input) {
    std::string line;
    std::getline(input, line);
    if (line.substr(0, 64).find(signature) == std::string::npos) throw FormatError("it is not a structlab trace");
    Trace trace;
    std::size_t total = 0;
    int version = 0;
    try {
        const nlohmann::json header = parse_line(line);
        version = header.at("version");
        if (version > format_version) {
            throw FormatError("it has trace format " + std::to_string(version) + ", which needs a newer structlab");
        }
        header.at("run").get_to(static_cast<Header&>(trace));
        total = header.at("total_events");
    } catch (const nlohmann::json::exception&) {
        throw FormatError("the trace is cut off or damaged in its first line, which holds the source");
    }
    trace.cut_off = !read_events(input, trace, version) || trace.events.size() < total;
    if (version == 1) migrate_run_of_format_1(trace.events);
    validate(trace);
    return trace;
}

void save(const Trace& trace, const std::filesystem::path& path) {
    std::ofstream output(path, std::ios::binary);
    write(trace, output);
    if (!output.flush()) throw FormatError("cannot write " + path.string() + ": " + std::strerror(errno));
}

Trace load(const std::filesystem::path& path) {
    std::ifstream input(path, std::ios::binary);
    if (!input) throw FormatError("cannot open " + path.string() + ": " + std::strerror(errno));
    try {
        return read(input);
    } catch (const FormatError& error) {
        throw FormatError("cannot open " + path.string() + ": " + error.what());
    }
}

}  // namespace structlab::trace
