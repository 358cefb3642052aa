// Stepping inside a launch: what a replay records, and what is said of it.
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "analysis/inside/block_memory.h"
#include "analysis/inside/launches.h"
#include "analysis/inside/thread_values.h"
#include "course/course.h"
#include "course/insides.h"
#include "tests/support/insides.h"

namespace structlab::tests {
namespace {

using analysis::Block;
using NamedValues = std::map<std::string, std::string>;

Block block_of(const analysis::Analysis& run, const trace::BlockWish& wish) {
    return {course::record_of(run, wish), analysis::launch_that_ran(run.model, wish.launch)->block};
}

NamedValues locals_at(const Block& block, std::uint32_t thread, analysis::BlockStep step) {
    const analysis::ThreadValues values(block, thread, step);
    const auto locals = values.locals_in(values.stack.front());
    return {locals.begin(), locals.end()};
}

NamedValues last_locals(const Block& block, std::uint32_t thread) {
    return locals_at(block, thread, block.visits_of(thread).back().last);
}

trace::Trace reread(const trace::Trace& run) {
    std::stringstream text;
    trace::write(run, text);
    return trace::read(text);
}

}  // namespace

TEST_CASE("inspect lists a thread's lines with the locals after each, and a call's line after the function's",
          "[inside]") {
    const std::string program = root() / "tests/inside/stepping.cu";
    const base::Finished finished = structlab({"inspect", "--json", "--launch", "2", "--thread", "5,0", program});
    REQUIRE(finished.exit_code == 0);
    const nlohmann::json report = nlohmann::json::parse(finished.output);
    CHECK(report["version"] == 1);
    CHECK(report["kernel"] == "calls");
    std::vector<int> lines;
    for (const nlohmann::json& step : report["steps"]) lines.push_back(step["line"]);
    CHECK(lines == std::vector{38, 39, 40, 27, 28, 29, 41, 33, 34, 35, 42, 27, 28, 29, 43, 44, 45, 46});
    CHECK(report["steps"][0]["file"] == program);
    CHECK(report["steps"][0]["locals"] == nlohmann::json{{"out", "&out[0]"}, {"i", "5"}});
    CHECK(report["steps"][3]["locals"] == nlohmann::json{{"a", "{x = 1.5, y = 1.25}"}, {"b", "&w"}, {"result", "3.0"}});
    CHECK(report["steps"][10]["locals"]["v"] == "{x = 4.5, y = 3.75}");
    CHECK_THAT(structlab({"inspect", "--block", "1", "--thread", "37", program}).output,
               ContainsSubstring("wide = 3000000104"));
    for (const auto& [option, value, message] : {std::tuple("--launch", "6", "there is no launch 6: this run has 5"),
                                                 {"--block", "2", "has no block 2: its last is 1"},
                                                 {"--thread", "3,1", "has no thread"},
                                                 {"--thread", "1,2,3,4", "at most three"},
                                                 {"--launch", "0", "--launch"}}) {
        const base::Finished refused = structlab({"inspect", option, value, program});
        CHECK(refused.exit_code == 2);
        CHECK_THAT(refused.errors, ContainsSubstring(message));
    }
}

TEST_CASE("Short reals are shown as numbers, and a cooperative group is not spelled out but has its lines",
          "[inside]") {
    const base::Finished finished = structlab({"inspect", "--json", root() / "tests/inside/toolkit_types.cu"});
    const nlohmann::json steps = nlohmann::json::parse(finished.output)["steps"];
    CHECK(std::ranges::count(steps, 10, [](const nlohmann::json& step) { return step["line"].get<int>(); }) == 1);
    CHECK(
        steps.back()["locals"] ==
        nlohmann::json{{"out", "&out[0]"}, {"group", "{…}"}, {"pair", "{x = 1.5, y = -0.099976}"}, {"rough", "300.0"}});
}

TEST_CASE("A late launch finds memory as the host and the earlier launches left it", "[inside]") {
    for (const trace::Keeping keeping : {trace::Keeping::all, trace::Keeping::suspects}) {
        const auto run = kept_case("chain", keeping);
        REQUIRE(run->trace.standard_output == "207 102 13\n");
        if (keeping == trace::Keeping::suspects) {
            CHECK_THROWS_WITH(block_of(*run, {.launch = 4}), ContainsSubstring("was not kept"));
            continue;
        }
        const NamedValues locals = last_locals(block_of(*run, {.launch = 4}), 0);
        CHECK(locals.at("far") + " " + locals.at("shared_with_host") + " " + locals.at("from_heap") == "207 102 13");
    }
    const Block waiting = block_of(*kept_case("relay"), {.launch = 1});
    const std::vector<analysis::Visit> visits = waiting.visits_of(0);
    CHECK(locals_at(waiting, 0, visits[visits.size() - 2].last).at("passed") == "42");
}

TEST_CASE("Memory has its values at each step, going forwards and back", "[inside]") {
    const auto run = kept_case("product");
    const Block block = block_of(*run, {.launch = 1, .block = {1, 1, 0}});
    const auto results = std::ranges::find(block.model.objects, "*c", analysis::title_of);
    REQUIRE(results != block.model.objects.end());
    const analysis::Time end = run->model.steps[*analysis::launch_that_ran(run->model, 1).work].end;
    const analysis::Object* truth = run->model.object_at(results->birth->address, end);
    analysis::BlockMemory memory(block);
    const auto count_written = [&](std::size_t step) {
        memory.go_to(step);
        int count = 0;
        for (std::uint64_t offset = 0; offset < results->size(); offset += 4) {
            const analysis::Value value = memory.read({&*results, offset}, 4);
            if (value.is_known() && ++count > 0) REQUIRE(value.bits == run->model.read({truth, offset}, 4, end).bits);
        }
        return count;
    };
    CHECK(count_written(block.record->steps.size() - 1) == 5 * 64);
    CHECK(count_written(0) == 4 * 64);
    CHECK(count_written(block.visits_of(0).back().last) == 4 * 64 + 32);
}

TEST_CASE("A block that is recorded in stretches has the same steps and locals as in one", "[inside]") {
    const auto run = kept_case("grind");
    const Block whole = block_of(*run, {.launch = 1});
    REQUIRE(whole.record->end == trace::BlockEnd::finished);
    CHECK(last_locals(whole, 1).at("late") == "5");
    CHECK(last_locals(whole, 2).at("late") == "?");
    CHECK(last_locals(whole, 2).at("neighbour") == last_locals(whole, 3).at("value"));
    std::mt19937 random(1);
    for (int round = 0; round < 6; ++round) {
        const std::uint64_t start = random() % whole.record->steps.size();
        const Block part = block_of(*run, {.launch = 1, .first_step = start, .step_bytes = 20'000});
        REQUIRE(part.record->first_step == start);
        REQUIRE(part.record->steps.size() < whole.record->steps.size() / 2);
        for (const analysis::Visit visit : part.visits_of(7)) {
            REQUIRE(part.step(visit.last).at == whole.step(start + visit.last).at);
            REQUIRE(locals_at(part, 7, visit.last) == locals_at(whole, 7, start + visit.last));
        }
    }
}

TEST_CASE("Findings quote the locals that made the index, and no others", "[inside]") {
    const auto overrun = kept_case("shift", trace::Keeping::suspects);
    CHECK_THAT(
        overrun->findings.at(0).story.back().text,
        Catch::Matchers::EndsWith("That thread had index = 576, x = 0, below = 24, from.width = 24 and y = 23."));
    const auto race = kept_case("product", trace::Keeping::suspects);
    CHECK_THAT(race->findings.at(0).story.at(0).text, Catch::Matchers::EndsWith("That thread had x = 0 and y = 0."));
    CHECK_THAT(race->findings[0].story.at(1).text, Catch::Matchers::EndsWith("That thread had x = 0 and k = 0."));
    CHECK_THAT(kept_case("shift", trace::Keeping::none)->findings.at(0).story.back().text,
               !ContainsSubstring("That thread had"));
}

TEST_CASE("A launch or block that did not run is said not to have", "[inside]") {
    const auto run = kept_case("crash");
    CHECK_THROWS_WITH(block_of(*run, {.launch = 1}), ContainsSubstring("was refused with cudaErrorInvalidValue"));
    CHECK_THROWS_WITH(block_of(*run, {.launch = 2, .block = {2, 0, 0}}),
                      ContainsSubstring("stopped in an earlier one"));
    CHECK_THROWS_WITH(block_of(*run, {.launch = 3}), ContainsSubstring("never ran"));
    const Block stopped = block_of(*run, {.launch = 2, .block = {1, 0, 0}});
    CHECK(stopped.record->end == trace::BlockEnd::stopped);
    CHECK(stopped.record->steps.back().at.line == line_tagged(*run, "crash"));
    CHECK(last_locals(stopped, 0).at("list") == "null");
}

TEST_CASE("A saved trace keeps the first block and those of its findings, and says so of the others", "[inside]") {
    const auto live = kept_case("shift");
    const ScratchFolder scratch;
    course::save_with_blocks(*live, scratch.path() / "run.trace");
    for (const fs::path& file : {scratch.path() / "run.trace", root() / "tests/formats/version-2-blocks.trace"}) {
        const analysis::Analysis saved(reread(trace::load(file)));
        CHECK(saved.findings.at(0).story.back().text == live->findings.at(0).story.back().text);
        CHECK(last_locals(block_of(saved, {.launch = 1}), 9).at("index") == "49");
        CHECK(last_locals(block_of(saved, {.launch = 1, .block = {0, 2, 0}}), 56).at("index") == "576");
        CHECK_THROWS_WITH(block_of(saved, {.launch = 1, .block = {1, 0, 0}}),
                          ContainsSubstring("keeps only block (x 0, y 0) and block (x 0, y 2)"));
    }
}

}  // namespace structlab::tests
