// What requests to memory cost.
#include "trace/traffic.h"

#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "tests/support/support.h"

namespace structlab::tests {

TEST_CASE("Sectors and passes agree with a count byte by byte", "[traffic]") {
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        trace::WarpRequest request{round % 2 == 0 ? ~0U : static_cast<std::uint32_t>(random()) | 1, 1U << random() % 5};
        const std::uint64_t stride = random() % 40;
        const std::uint64_t spread = 1 + random() % 3 * 50;
        std::set<std::uint64_t> bytes;
        std::set<std::uint64_t> sectors;
        std::map<std::uint64_t, std::set<std::uint64_t>> words_by_bank;
        for (unsigned lane = 0; lane < trace::lane_count; ++lane) {
            request.addresses[lane] = (lane * stride + random() % spread) * request.size;
            for (std::uint64_t byte = request.addresses[lane];
                 request.has(lane) && byte < request.addresses[lane] + request.size; ++byte) {
                bytes.insert(byte);
                sectors.insert(byte / 32);
                words_by_bank[byte / 4 % 32].insert(byte / 4);
            }
        }
        const trace::Cost global = trace::cost_of(trace::Space::global, request);
        REQUIRE(global.sectors == sectors.size());
        REQUIRE(global.bytes_used == bytes.size());
        std::size_t deepest = 0;
        for (const auto& [bank, words] : words_by_bank) deepest = std::max(deepest, words.size());
        const trace::Cost shared = trace::cost_of(trace::Space::shared, request);
        REQUIRE((request.size <= 4 ? shared.passes == deepest : shared.passes >= deepest));
        REQUIRE(shared.least_passes <= shared.passes);
    }
}

TEST_CASE("traffic names the members, the conflicts and what an optimised build may change", "[traffic]") {
    const std::string program = root() / "tests/inside/traffic.cu";
    const base::Finished finished = structlab({"traffic", "--json", program});
    REQUIRE(finished.exit_code == 0);
    const nlohmann::json report = nlohmann::json::parse(finished.output);
    CHECK(report["version"] == 1);
    const auto read_in = [&](const char* kernel, const char* space) {
        const auto found = std::ranges::find_if(report["lines"], [&](const nlohmann::json& line) {
            return line["kernel"] == kernel && line["space"] == space && line["access"] == "read";
        });
        REQUIRE(found != report["lines"].end());
        return *found;
    };
    const nlohmann::json member = read_in("one_member", "global");
    CHECK(member["file"] == program);
    CHECK(member["line"] == 20);
    CHECK(member["passes"] == 0);
    CHECK(member["reasons"][0] == "reads .x of each 32-byte Body in *in: 12% of what is fetched is used");
    CHECK(read_in("in_order", "global")["reasons"][0] == "reads *in: every byte that is fetched is used");
    CHECK(read_in("in_order", "global")["when_optimised"].get<std::string>().empty());
    CHECK_THAT(read_in("whole_point", "global")["when_optimised"], ContainsSubstring("join neighbouring members"));
    CHECK_THAT(read_in("shared_column", "shared")["reasons"][0],
               ContainsSubstring("32 passes a request where 1 would do"));
    CHECK_THAT(read_in("shared_doubles_in_pairs", "shared")["when_optimised"], ContainsSubstring("half the passes"));
    CHECK(read_in("shared_doubles", "shared")["when_optimised"].get<std::string>().empty());
    CHECK(read_in("shared_padded_column", "shared")["conflicts"] == 0);
    CHECK_THAT(structlab({"traffic", program}).output,
               ContainsSubstring("global read: 4 requests, 128 sectors, 12% used"));
}

}  // namespace structlab::tests
