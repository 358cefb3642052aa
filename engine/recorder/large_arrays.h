// Keeps the values of large objects past their captured bytes, within a budget, for a run that is to be viewed. While
// there is plenty they are kept after every write. After that only the latest are, when something copies the object or
// it ends, so a long loop does not cost the run its results.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "trace/events.h"

namespace structlab::recorder {

struct Tracked;

class LargeArrays {
public:
    LargeArrays(std::uint64_t budget, std::function<void(const trace::Contents&)> write);

    // Call once the store is in the trace.
    void was_written(const Tracked& object, const trace::Store& store);
    // The same for all of one launch's stores, which lie between these offsets.
    void kernel_wrote(const Tracked& object, std::uint64_t low, std::uint64_t high, bool went_wrong);
    void will_be_copied(const Tracked& object);
    // Nothing more is kept of it.
    void finish(const Tracked& object, bool is_readable);
    void finish_all();

    // Contents::unwritten for some bytes of memory that the device reaches, or nothing if they cannot be read.
    std::function<std::optional<trace::Bytes>(const Tracked&, std::uint64_t offset, std::uint64_t size)> unwritten_in;

private:
    enum class Need : std::uint8_t { slight, copied, last };

    struct Account {
        const Tracked* object = nullptr;
        std::uint64_t low = UINT64_MAX;  // what has been written and not kept
        std::uint64_t high = 0;
        std::uint64_t spent = 0;

        void add(std::uint64_t from, std::uint64_t to);
    };

    // Null for an object of which nothing is kept.
    Account* account_of(const Tracked& object);
    void keep(Account& account, Need need);

    std::uint64_t budget_;
    std::uint64_t spent_ = 0;
    std::function<void(const trace::Contents&)> write_;
    std::map<trace::ObjectId, Account> accounts_;
};

}  // namespace structlab::recorder
