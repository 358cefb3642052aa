// For work on other threads, which the window and the server look at and never wait for.
#pragma once

#include <future>

namespace structlab::viewer {

template <class Value>
bool is_ready(const std::future<Value>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace structlab::viewer
