// The quick way of writing and reading frequent events must agree with the general one.
#include "trace/plain_lines.h"

#include <random>
#include <sstream>

#include "tests/support/support.h"
#include "trace/schema.h"

namespace structlab::tests {
namespace {

trace::Event random_frequent_event(std::mt19937_64& random) {
    const auto wide = [&] { return random() % 3 == 0 ? 0 : random() >> random() % 64; };
    const auto narrow = [&] { return static_cast<std::uint32_t>(wide()); };
    const auto line = [&] { return trace::Line{narrow(), narrow()}; };
    const auto flag = [&] { return random() % 2 == 0; };
    const auto name = [&] {
        return std::array{"", "a", "new[]", "operator()", "{x}", "größe", "\"q\"", "a\\b"}[random() % 8];
    };
    switch (random() % 4) {
        case 0: return trace::Death{narrow(), name(), line()};
        case 1:
            return trace::Step{static_cast<trace::StepKind>(random() % 7),
                               line(),
                               std::vector(random() % 3, line()),
                               name(),
                               narrow(),
                               flag()};
        case 2:
            return trace::Birth{.id = narrow(),
                                .storage = names_of(trace::Storage{})[random() % 12].first,
                                .address = wide(),
                                .size = wide(),
                                .name = name(),
                                .at = line(),
                                .by_library = flag(),
                                .owner = {{random() % 8 == 0 ? 1U : 0U}}};
        default:
            return trace::Store{narrow(),
                                wide(),
                                wide(),
                                {std::vector(random() % 4, static_cast<std::uint8_t>(random()))},
                                static_cast<trace::Writer>(random() % 8),
                                wide(),
                                line(),
                                wide(),
                                wide(),
                                flag()};
    }
}

// A space in front is enough to leave a line to the general code.
trace::Event read_generally(const std::string& line) {
    std::istringstream input(" " + line + "\n");
    trace::Trace read;
    trace::read_events(input, read);
    REQUIRE(read.events.size() == 1);
    return read.events[0];
}

nlohmann::json general_form(const trace::Event& event) {
    if (const auto* step = std::get_if<trace::Step>(&event)) return {"step", *step};
    if (const auto* birth = std::get_if<trace::Birth>(&event)) return {"birth", *birth};
    if (const auto* death = std::get_if<trace::Death>(&event)) return {"death", *death};
    return {"store", std::get<trace::Store>(event)};
}

}  // namespace

TEST_CASE("A plain line says what the general form does, damaged or not", "[trace]") {
    std::mt19937_64 random(1);
    int plain = 0;
    int damaged_and_read = 0;
    for (int round = 0; round < 2000; ++round) {
        const trace::Event event = random_frequent_event(random);
        std::string line = trace::encode(event);
        INFO(line);
        REQUIRE(nlohmann::json::parse(line) == general_form(event));
        line.pop_back();
        const std::optional<trace::Event> read = trace::decode_plainly(line);
        REQUIRE(read.has_value() == trace::encode_plainly(event).has_value());
        if (!read) continue;
        ++plain;
        REQUIRE(general_form(*read) == general_form(event));

        constexpr std::string_view stray = "019af,:[]{}\"-.e ";
        line.replace(random() % line.size(), random() % 2, random() % 2, stray[random() % stray.size()]);
        const std::optional<trace::Event> damaged = trace::decode_plainly(line);
        if (!damaged) continue;
        ++damaged_and_read;
        INFO(line);
        REQUIRE(general_form(*damaged) == general_form(read_generally(line)));
    }
    CHECK(plain > 1000);
    CHECK(damaged_and_read > 100);
}

}  // namespace structlab::tests
