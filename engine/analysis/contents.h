// Many bytes of an object at once, with what a run that is to be viewed keeps of large ones. This is for pictures: a
// rule reads through the Model, which knows the same of every run.
#pragma once

#include "analysis/model.h"

namespace structlab::analysis {

class ObjectBytes {
public:
    // The bytes from `low` up to `high`, as they were at a time. It costs in proportion to those and the object's
    // writes.
    ObjectBytes(const Model& model, const Object& object, Time time, std::uint64_t low, std::uint64_t high);

    // Up to eight bytes, by their offset in the object. Unrecorded if they are not among these.
    [[nodiscard]] Value read(std::uint64_t offset, std::uint64_t size) const;

private:
    void forget(const trace::Run& run);
    void take(const trace::Store& store);
    void take(const trace::Contents& contents);

    std::uint64_t low_;
    std::uint64_t high_;
    std::vector<std::uint8_t> values_;
    std::vector<Value::State> states_;
    std::vector<trace::Run> forgotten_;  // since any of them last got a value, so that a loop's launches cost as one
};

// The offset past which the trace has none of the object's values, but for glimpses.
std::uint64_t end_of_kept(const Object& object);
// Model::read, with the object's Contents too.
Value read_kept(const Model& model, Place place, std::uint64_t size, Time time);

}  // namespace structlab::analysis
