// What one thread sees at one step, in words.
#pragma once

#include <functional>

#include "analysis/inside/block.h"

namespace structlab::analysis {

// Gives bytes of one variable or area, by their offset and count.
using ValueReader = std::function<Value(std::uint64_t offset, std::uint64_t count)>;

class ThreadValues {
public:
    // The thread must have taken a step by then.
    ThreadValues(const Block& block, std::uint32_t thread, BlockStep at);
    // For values in memory, with no thread in mind.
    explicit ThreadValues(const Block& block) : block_(block) {}

    const std::vector<StackFrame> stack{};

    [[nodiscard]] ValueReader reader_of(std::uint32_t activation, std::uint32_t local) const;
    // "3", "{x = 1.5, y = ?}", "&cells[4]". A long array is cut short.
    [[nodiscard]] std::string text_of(TypeId type, const ValueReader& read, std::uint64_t offset = 0,
                                      const trace::Field* field = nullptr) const;
    // The frame's locals, without those that a later one hides.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> locals_in(const StackFrame& frame) const;

private:
    [[nodiscard]] std::string pointer_text(const trace::Type& type, std::uint64_t address) const;

    const Block& block_;
    std::uint32_t thread_ = 0;
    BlockStep at_ = 0;
};

// Its members are the toolkit's own business.
bool is_cooperative_group(const Model& model, const trace::Type& type);

// A real has as many digits as tell it from its neighbours.
std::string exact_number(const trace::Type& type, std::uint64_t bits, const trace::Field* field = nullptr);

// A line that a thread has run to its end, and the step at which it had.
struct FinishedLine {
    Line at;
    BlockStep step = 0;
    std::size_t depth = 1;  // of its frame, from the kernel's
};

// A line that calls a function comes after that function's lines.
std::vector<FinishedLine> finished_lines(const Block& block, std::uint32_t thread);

}  // namespace structlab::analysis
