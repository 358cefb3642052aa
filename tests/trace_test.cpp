#include <catch2/matchers/catch_matchers_exception.hpp>
#include <random>
#include <sstream>

#include "analysis/report.h"
#include "analysis/rows.h"
#include "analysis/shape.h"
#include "tests/support/pictures.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

trace::Trace read_text(const std::string& text) {
    std::istringstream input(text);
    return trace::read(input);
}

std::string as_text(const trace::Trace& run) {
    std::ostringstream output;
    trace::write(run, output);
    return output.str();
}

}  // namespace

TEST_CASE("A byte has the value of the last store that carried it, at every time", "[trace]") {
    constexpr std::uint64_t size = 150;
    std::mt19937 random(1);
    for (int round = 0; round < 30; ++round) {
        trace::Trace run{{.sources = {{}}},
                         {trace::Step{}, trace::Birth{1, trace::Storage::device_global, 4096, size}}};
        std::vector<std::vector<int>> memory{std::vector(size, -1)};
        for (int count = 0; count < 60; ++count) {
            const std::uint64_t piece = 1 + random() % (round % 2 == 0 ? 3 : 30);
            const trace::Run pieces{random() % 6 * 12, piece, piece + 1 + random() % 9, 1 + random() % 2};
            trace::Store store{.object = 1};
            store.set_run(pieces);
            memory.push_back(memory.back());
            for (std::uint64_t byte = 0; byte < pieces.count * piece; ++byte)
                memory.back()[pieces.start + byte / piece * pieces.stride + byte % piece] =
                    store.bytes.values.emplace_back(random() % 250);
            run.events.emplace_back(store);
        }
        run = read_text(as_text(run));
        const analysis::Model model(run);
        for (std::size_t stores = 0; stores < memory.size(); ++stores) {
            std::vector<int> values;
            for (std::uint64_t offset = 0; offset < size; ++offset) {
                const analysis::Value value = model.read({&model.objects.front(), offset}, 1, 2 + stores);
                values.push_back(value.is_known() ? static_cast<int>(value.bits) : -1);
            }
            REQUIRE(values == memory[stores]);
        }
    }
}

TEST_CASE("Traces of format 1 open whole", "[trace]") {
    for (const char* name : {"version-1.trace", "version-1-gpu.trace"}) {
        const std::string text = read_file(root() / "tests/formats" / name);
        const analysis::Analysis run(read_text(text));
        CHECK(run.findings.at(0).path == "d_mesh->heights");
        CHECK(run.findings[0].cause.line == 18);
        CHECK(run.findings[0].focus.pointer.offset == 8);
        CHECK(as_text(read_text(as_text(run.trace))) == as_text(run.trace));
    }
}

TEST_CASE("A trace of format 1 keeps its missing wait", "[trace]") {
    const analysis::Analysis run(trace::load(root() / "tests/formats/version-1-wait.trace"));
    REQUIRE(!run.findings.empty());
    CHECK(run.findings[0].code == "missing-synchronisation");
}

TEST_CASE("Traces of format 2 open whole", "[trace]") {
    const analysis::Analysis run(trace::load(root() / "tests/formats/version-2.trace"));
    REQUIRE(!run.findings.empty());
    CHECK(run.findings[0].code == "data-race");
    CHECK(run.findings[0].path == "buf[0]");
    CHECK(as_text(read_text(as_text(run.trace))) == as_text(run.trace));
}

TEST_CASE("A trace cut anywhere opens up to the cut and says so, or is refused", "[trace]") {
    const std::string text = read_file(root() / "tests/formats/version-1.trace");
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        const std::size_t length = random() % (text.size() - 1);
        if (length < text.find('\n')) {
            CHECK_THROWS_AS(read_text(text.substr(0, length)), trace::FormatError);
        } else {
            CHECK_THAT(complaints(analysis::Analysis(read_text(text.substr(0, length)))), ContainsSubstring("cut off"));
        }
    }
}

TEST_CASE("A trace with CRLF and a byte-order mark reads the same; a newer one is refused", "[trace]") {
    std::string text = read_file(root() / "tests/formats/version-1.trace");
    std::string saved = "\xEF\xBB\xBF";
    for (const std::string& line : split(text, "\n")) saved += line + "\r\n";
    CHECK(as_text(read_text(saved)) == as_text(read_text(text)));
    text.replace(text.find("\"version\":1"), 11, "\"version\":3");
    CHECK_THROWS_WITH(read_text(text), ContainsSubstring("newer structlab"));
}

TEST_CASE("Two runs of a program record the same steps and output", "[trace]") {
    const toolchain::Request request{.file = root() / "lessons/nested-structs/broken.cu"};
    const auto first = analyse(request);
    const auto second = analyse(request);
    CHECK(first->trace.events.size() == second->trace.events.size());
    CHECK(report_json(*first) == report_json(*second));
}

TEST_CASE("Names, types and values come from the debug information", "[trace]") {
    const auto run = analyse_case("shapes_of_data.cu", "");
    const analysis::Model& model = run->model;
    std::string shown;
    for (const analysis::Object& object : model.objects) {
        shown += title_of(object) + " is " + type_name_of(model, object) + "\n";
        const analysis::Time time = std::min<analysis::Time>(object.death.time, model.end.time);
        for (const analysis::Row& row : rows_of(model, object, {}))
            shown += row.label + "=" + show_row(model, object, row, time).text + "\n";
    }
    for (const char* expected :
         {"id=-3\n", "suit=hearts\n", "rank : 4=12\n", "score : 6=-5\n", "place={1.0, 2.5, 3.0}\n",
          "vtable pointer=host", "whole=?\n", "padding=2 B\n", "word is std::string\n", "numbers[…] is double[2]\n",
          "*ring->next is Node\n", "*ring(->next)×4 is Node\n", "[1]={7.0, 8.0}\n", "*many is int[1000000]\n"}) {
        CHECK_THAT(shown, ContainsSubstring(expected));
    }
    check_pictures(*run);
}

}  // namespace structlab::tests
