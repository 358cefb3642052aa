#include "viewer/web/followed.h"

#include <utility>

#include "base/cancellation.h"
#include "viewer/futures.h"

namespace structlab::viewer {

void Followed::start(std::function<Result()> work) {
    std::exchange(stop_, {}).request_stop();
    if (is_busy()) given_up_.push_back(std::move(pending_));
    ++starts_;
    pending_ = std::async(std::launch::async, [task = std::move(work), token = stop_.get_token()] {
        const base::Cancellable by_the_next_save(token);
        try {
            return task();
        } catch (const std::exception& error) {
            return Result{.problem = error.what()};
        }
    });
}

bool Followed::collect() {
    given_up_.remove_if(is_ready<Result>);
    if (!is_ready(pending_)) return false;
    result = pending_.get();
    result.revision = starts_;
    return true;
}

}  // namespace structlab::viewer
