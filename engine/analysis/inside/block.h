// A block's record, indexed: where each thread is at any step, and what its locals hold. "At step s" means once that
// step has run.
#pragma once

#include <memory>

#include "analysis/shape.h"
#include "trace/block_record.h"
#include "trace/traffic.h"

namespace structlab::analysis {

using BlockStep = std::uint32_t;  // an index into BlockRecord::steps

// A thread's time on one line, which waiting or other lanes may have cut into several steps.
struct Visit {
    BlockStep first = 0;
    BlockStep last = 0;
};

struct StackFrame {
    std::string function;
    Line at;
    std::uint32_t activation = 0;
    std::vector<std::uint32_t> locals;  // those in scope: the parameters, and then in the order of their lines
};

// One of a thread's accesses.
struct Use {
    BlockStep step = 0;
    std::uint32_t thread = 0;
    trace::AccessKind kind = trace::AccessKind::read;
};

class Block {
    trace::Trace names_;  // of one step, in which the areas are born

public:
    Block(std::shared_ptr<const trace::BlockRecord> recorded, const trace::Triple& threads);

    const std::shared_ptr<const trace::BlockRecord> record;
    const trace::Triple size;
    // Has the record's types, and an object for each of its areas, in their order, named from the kernel's arguments.
    Model model;

    [[nodiscard]] std::uint32_t thread_count() const { return trace::count_of(size); }
    [[nodiscard]] std::uint32_t warp_count() const { return by_warp_.size(); }
    [[nodiscard]] const trace::WarpStep& step(BlockStep index) const { return record->steps[index]; }
    [[nodiscard]] const std::vector<BlockStep>& steps_of_warp(std::uint32_t warp) const { return by_warp_[warp]; }
    [[nodiscard]] bool takes_part(std::uint32_t thread, BlockStep index) const;
    [[nodiscard]] bool has_ended(std::uint32_t thread, BlockStep at) const { return exits_[thread] <= at; }
    [[nodiscard]] std::vector<Visit> visits_of(std::uint32_t thread) const;
    // The latest step up to this one.
    [[nodiscard]] std::optional<BlockStep> latest_of_warp(std::uint32_t warp, BlockStep at) const;
    [[nodiscard]] std::optional<BlockStep> latest_of(std::uint32_t thread, BlockStep at) const;

    // Innermost first.
    [[nodiscard]] std::vector<StackFrame> stack_at(BlockStep index) const;
    // Up to eight bytes.
    [[nodiscard]] Value read_local(std::uint32_t activation, std::uint32_t local, std::uint64_t offset,
                                   std::uint64_t count, std::uint32_t thread, BlockStep at) const;

    // It may lie a little outside its object.
    [[nodiscard]] Place place_at(std::uint64_t address) const;
    [[nodiscard]] std::span<const trace::MemoryAccess> accesses_in(Visit visit) const;
    [[nodiscard]] trace::WarpRequest request_of(const trace::MemoryAccess& access) const;
    [[nodiscard]] std::vector<Use> uses_of(Place place, std::uint64_t count) const;

private:
    // An assignment, under each word that it covers.
    struct Entry {
        std::uint32_t activation = 0;
        std::uint32_t local = 0;
        std::uint32_t word = 0;
        std::uint32_t assignment = 0;
        auto operator<=>(const Entry&) const = default;
    };

    std::vector<std::vector<BlockStep>> by_warp_;
    std::vector<BlockStep> exits_;
    std::vector<Entry> entries_;
    std::vector<std::vector<std::uint32_t>> locals_by_scope_;
    std::vector<const Object*> by_address_;
};

// The scalar, or the part of `size` bytes, at an offset in a variable of this name and type.
Path path_in(const Model& model, const std::string& name, TypeId type, std::uint64_t offset, std::uint64_t size = 0);

}  // namespace structlab::analysis
