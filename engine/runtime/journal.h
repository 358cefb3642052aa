// Writes the journal (replay/entries.h). What the host changes is written before each launch that is kept. What kernels
// change is written only when their work has paid for it, since a replay can make it again by running them.
#pragma once

#include <memory>

#include "device/launch.h"

namespace structlab::runtime {

struct Module;

class Journal {
public:
    // It does nothing unless the settings ask for one.
    explicit Journal(device::Machine& machine);
    ~Journal();
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    void host_wrote(const device::Region& region, std::uint64_t offset, std::uint64_t size);
    // Call before it runs. It is left out if that would cost too much.
    void keep(const Module& module, const device::Launch& launch, std::uint64_t number);
    // Call for every launch.
    void launch_ran(std::uint64_t number, const device::Report& report);

private:
    class Writer;
    std::unique_ptr<Writer> writer_;
};

}  // namespace structlab::runtime
