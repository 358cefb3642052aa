#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "base/cancellation.h"

namespace structlab::base {
namespace {

unsigned usable_cores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
    return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace

void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&, token = Cancellable::token()] {
        const Cancellable with_caller(token);
        try {
            for (std::size_t index = next++; index < count; index = next++) work(index);
        } catch (const std::exception&) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> workers(std::min<std::size_t>(threads != 0 ? threads : usable_cores(), count));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, take_turns);
    for (std::future<void>& worker : workers) worker.get();
}

}  // namespace structlab::base
