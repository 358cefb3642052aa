// Counts what each memory instruction costs, over all the launches of a run.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "device/observer.h"
#include "trace/traffic.h"

namespace structlab::runtime {

class TrafficTable {
public:
    // For one launch, at whose end the whole table replaces the file's contents.
    std::unique_ptr<device::Observer> watch(const std::string& kernel, std::uint64_t launch, const std::string& file);

private:
    class Watcher;
    struct Row : trace::Traffic {
        trace::Cost most;  // of one request
    };
    using Key = std::tuple<const void*, const device::Op*, const device::Op*, trace::Space>;

    std::map<Key, std::size_t> index_;
    std::deque<Row> rows_;
};

}  // namespace structlab::runtime
