// Footprints against one flag a byte, and what the device tells of generated kernels against their own formulas.
#include "trace/footprint.h"

#include <algorithm>
#include <map>
#include <set>

#include "device/warp.h"
#include "tests/support/generated_kernel.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

using ByteSet = std::set<std::uint64_t>;

ByteSet bytes_of(const std::vector<trace::Run>& runs) {
    ByteSet bytes;
    for (const trace::Run& run : runs) {
        for (std::uint64_t index = 0; index < run.count * run.size; ++index)
            bytes.insert(run.start + index / run.size * run.stride + index % run.size);
    }
    return bytes;
}

trace::Run random_run(std::mt19937& random) {
    const std::uint64_t size = 1 + random() % 6;
    return {random() % 60, size, size + random() % 14, 1 + random() % 12};
}

template <class Visit>
void for_each_byte(const Statement& statement, Shape shape, Visit visit) {
    for (std::uint32_t block = 0; block < (statement.is_shared ? 1 : shape.blocks); ++block) {
        for (std::uint32_t thread = 0; thread < shape.threads; ++thread) {
            for (std::uint32_t byte = 0; byte < statement.size && statement.includes(block, thread); ++byte)
                visit(statement.offset(block, thread) + byte);
        }
    }
}

}  // namespace

TEST_CASE("Two runs meet where their bytes first do", "[footprint]") {
    std::mt19937 random(4);
    for (int round = 0; round < 5000; ++round) {
        const trace::Run one = random_run(random);
        const trace::Run other = random_run(random);
        const ByteSet own = bytes_of({one});
        std::vector<std::uint64_t> common;
        std::ranges::set_intersection(own, bytes_of({other}), std::back_inserter(common));
        REQUIRE(first_common_byte(one, other) == (common.empty() ? std::nullopt : std::optional(common.front())));
        REQUIRE(one.overlaps(other.start, other.size) ==
                (own.lower_bound(other.start) != own.lower_bound(other.start + other.size)));
    }
}

TEST_CASE("A footprint has just the bytes that were added, or says that it is a summary", "[footprint]") {
    std::mt19937 random(5);
    int summaries = 0;
    for (int round = 0; round < 500; ++round) {
        trace::FootprintBuilder builder(1 + random() % 8);
        std::vector<trace::Run> added(1 + random() % 5);
        for (trace::Run& run : added) {
            run = random_run(random);
            for (std::uint64_t piece = 0; piece < run.count; ++piece)
                builder.add(run.start + piece * run.stride, run.size);
        }
        const trace::Footprint footprint = builder.finish();
        const ByteSet wanted = bytes_of(added);
        REQUIRE((footprint.low == *wanted.begin() && footprint.high == *wanted.rbegin() + 1));
        REQUIRE((footprint.is_summary ? std::ranges::includes(wanted, bytes_of(footprint.runs))
                                      : bytes_of(footprint.runs) == wanted));
        summaries += footprint.is_summary ? 1 : 0;
    }
    CHECK((summaries > 50 && summaries < 450));
}

TEST_CASE("Each line of a kernel is given just the bytes that it reached, and those that it wrote last",
          "[footprint]") {
    std::mt19937 random(6);
    device::Machine machine;
    for (int round = 0; round < 150; ++round) {
        // Within one warp, and so in the order of the lines.
        const Shape shape = round % 2 == 0 ? Shape{1, device::warp_size} : random_shape(random);
        std::vector<Statement> statements(6);
        std::map<std::uint32_t, ByteSet> reached;
        std::map<std::pair<bool, std::uint64_t>, std::uint32_t> last_writers;
        for (std::uint32_t line = 1; line <= statements.size(); ++line) {
            const Statement& statement = statements[line - 1] =
                random_statement(random, {Statement::Kind::load, Statement::Kind::store, Statement::Kind::atomic});
            for_each_byte(statement, shape, [&](std::uint64_t byte) {
                reached[line].insert(byte);
                if (statement.kind != Statement::Kind::load) last_writers[{statement.is_shared, byte}] = line;
            });
        }
        GeneratedKernel kernel(machine, statements);
        const device::Report report = kernel.run(shape);
        INFO(kernel.ptx);
        std::map<std::uint32_t, ByteSet> told;
        for (const auto& touch : report.touches) told[touch.at.line].merge(bytes_of(touch.runs));
        REQUIRE(told == reached);
        decltype(last_writers) told_writers;
        for (const device::LastWrite& write : report.last_writes) {
            for (const std::uint64_t byte : bytes_of(write.runs))
                told_writers[{write.region->storage == trace::Storage::shared, byte}] = write.at.line;
        }
        if (round % 2 == 0) REQUIRE(told_writers == last_writers);
    }
}

}  // namespace structlab::tests
