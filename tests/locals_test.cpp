// Random kernels of branches and loops, whose lines and locals are worked out here too, a thread at a time.
#include <fmt/format.h>

#include <random>

#include "analysis/inside/thread_values.h"
#include "course/insides.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

constexpr unsigned variable_count = 4;
using Numbers = std::array<std::uint32_t, variable_count>;

struct Piece {
    enum class Kind : std::uint8_t { sum, copy, constant, choice, branch, loop, leave, skip };
    Kind kind = Kind::sum;
    std::uint32_t line = 0;
    unsigned target = 0;
    unsigned source = 0;
    unsigned number = 0;
    std::vector<Piece> body{};
    std::vector<Piece> other{};

    [[nodiscard]] bool holds(const Numbers& values) const { return values[source] % 3 == number % 3; }
};

class Author {
public:
    explicit Author(unsigned seed) : random_(seed) {}

    std::string text;

    std::vector<Piece> kernel(int number) {
        add(fmt::format("__global__ void kernel{}(unsigned* out) {{", number));
        add("unsigned v0 = threadIdx.x, v1 = v0 * 7, v2 = 1, v3 = v0 / 3; out[threadIdx.x] = v0 + v1 + v2 + v3;");
        std::vector<Piece> pieces = block(0, false);
        add("out[threadIdx.x] = v0 + v1 + v2 + v3;");
        add("}");
        return pieces;
    }

private:
    std::uint32_t add(const std::string& line) {
        text += line + "\n";
        return ++lines_;
    }

    std::vector<Piece> block(int depth, bool is_in_loop) {
        std::vector<Piece> pieces(depth == 0 ? 6 : 1 + random_() % 3);
        for (Piece& piece : pieces) piece = make(depth, is_in_loop);
        return pieces;
    }

    Piece make(int depth, bool is_in_loop) {
        const auto below = [&](unsigned count) { return static_cast<unsigned>(random_() % count); };
        Piece piece{static_cast<Piece::Kind>(below(depth == 3   ? 4
                                                   : is_in_loop ? 8
                                                                : 6)),
                    0, below(variable_count), 0, below(100)};
        piece.source = (piece.target + 1 + below(variable_count - 1)) % variable_count;
        const std::string test = fmt::format("v{} % 3 == {}", piece.source, piece.number % 3);
        const std::array lines{fmt::format("v{} += v{} * 3 + {};", piece.target, piece.source, piece.number),
                               fmt::format("v{} = v{};", piece.target, piece.source),
                               fmt::format("v{} = {};", piece.target, piece.number),
                               fmt::format("v{} = {} ? v{} : 5;", piece.target, test, piece.source),
                               fmt::format("if ({}) {{", test),
                               fmt::format("for (int round = 0; round < {}; ++round) {{", piece.number % 4),
                               fmt::format("if ({}) break;", test),
                               fmt::format("if ({}) continue;", test)};
        // nvcc removes an assignment that nothing reads, even with -G.
        const bool assigns = piece.kind <= Piece::Kind::choice;
        piece.line = add(lines[static_cast<std::size_t>(piece.kind)] +
                         (assigns ? fmt::format(" out[threadIdx.x] = v{};", piece.target) : ""));
        if (piece.kind != Piece::Kind::branch && piece.kind != Piece::Kind::loop) return piece;
        piece.body = block(depth + 1, is_in_loop || piece.kind == Piece::Kind::loop);
        if (piece.kind == Piece::Kind::branch && below(2) == 0) {
            add("} else {");
            piece.other = block(depth + 1, is_in_loop);
        }
        add("}");
        return piece;
    }

    std::mt19937 random_;
    std::uint32_t lines_ = 0;
};

struct Reckoning {
    Numbers values;
    std::vector<std::string> lines{};

    // A line that comes twice in a row is one step.
    void note(std::uint32_t line) {
        const std::string text = fmt::format("{}: {} {} {} {}", line, values[0], values[1], values[2], values[3]);
        if (lines.empty() || lines.back() != text) lines.push_back(text);
    }

    // Gives the break or continue that ended it.
    std::optional<Piece::Kind> run(const std::vector<Piece>& pieces) {
        using enum Piece::Kind;
        for (const Piece& piece : pieces) {
            std::uint32_t& target = values[piece.target];
            const bool holds = piece.holds(values);
            if (piece.kind == sum) target += values[piece.source] * 3 + piece.number;
            if (piece.kind == copy || piece.kind == choice)
                target = piece.kind == copy || holds ? values[piece.source] : 5;
            if (piece.kind == constant) target = piece.number;
            note(piece.line);
            if ((piece.kind == leave || piece.kind == skip) && holds) return piece.kind;
            if (const auto ending = piece.kind == branch ? run(holds ? piece.body : piece.other) : std::nullopt)
                return ending;
            for (unsigned round = 0; piece.kind == loop && round < piece.number % 4 && run(piece.body) != leave;
                 ++round)
                note(piece.line);
        }
        return std::nullopt;
    }
};

}  // namespace

TEST_CASE("In random kernels, each thread runs the lines and has the locals that the source gives it", "[inside]") {
    const int kernel_count = std::getenv("STRUCTLAB_ALL_TESTS") != nullptr ? 200 : 20;
    Author author(1);
    std::vector<std::vector<Piece>> kernels;
    std::string launches;
    for (int number = 0; number < kernel_count; ++number) {
        kernels.push_back(author.kernel(number));
        launches += fmt::format("kernel{}<<<1, 8>>>(out);\n", number);
    }
    const ScratchFolder scratch;
    write_file(scratch.path() / "random.cu",
               author.text + "int main() { unsigned* out; cudaMalloc(&out, 32);\n" + launches + "cudaFree(out); }\n");
    const auto run = analyse({.file = scratch.path() / "random.cu", .keeping = trace::Keeping::all});
    for (int number = 0; number < kernel_count; ++number) {
        const analysis::Block block(course::record_of(*run, {.launch = number + 1U}), {8, 1, 1});
        for (std::uint32_t thread = 0; thread < 8; ++thread) {
            Reckoning expected{{thread, thread * 7, 1, thread / 3}};
            expected.run(kernels[number]);
            std::vector<std::string> seen;
            for (const analysis::FinishedLine& line : analysis::finished_lines(block, thread)) {
                const analysis::ThreadValues values(block, thread, line.step);
                std::string text = fmt::format("{}:", line.at.line);
                auto locals = values.locals_in(values.stack.front());
                std::ranges::sort(locals);
                for (const auto& [name, value] : locals) text += name.starts_with('v') ? " " + value : "";
                if (seen.empty() || seen.back() != text) seen.push_back(text);
            }
            INFO("thread " << thread << " of kernel " << number);
            CHECK(std::vector(seen.begin() + 1, seen.end() - 2) == expected.lines);
        }
    }
}

}  // namespace structlab::tests
