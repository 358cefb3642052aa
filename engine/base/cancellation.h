// Lets one thread give up the work of another: the commands that it is waiting for end, and run_command throws.
#pragma once

#include <stop_token>

namespace structlab::base {

// While one exists, this thread's commands answer to the token.
class Cancellable {
public:
    explicit Cancellable(std::stop_token token);
    ~Cancellable();
    Cancellable(const Cancellable&) = delete;
    Cancellable& operator=(const Cancellable&) = delete;

    // This thread's, for those that work for it.
    static std::stop_token token();

private:
    std::stop_token outer_;
};

}  // namespace structlab::base
