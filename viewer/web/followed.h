// Work that is done again, on another thread, whenever the files that it reads are saved.
#pragma once

#include <future>
#include <list>
#include <stop_token>

#include "course/verdict.h"
#include "viewer/layout/run_view.h"

namespace structlab::viewer {

class Followed {
public:
    struct Result {
        std::shared_ptr<const RunView> view{};
        std::optional<course::Verdict> verdict{};
        std::string problem{};
        std::uint64_t revision = 0;  // differs for each, and is 0 until there is one
    };

    Followed() = default;
    ~Followed() { stop_.request_stop(); }
    Followed(const Followed&) = delete;
    Followed& operator=(const Followed&) = delete;

    std::map<std::filesystem::path, std::string> seen;  // the files' texts or stamps, when it was last started
    Result result;

    // Gives up the work that is under way.
    void start(std::function<Result()> work);
    // Whether there is a new result.
    bool collect();
    [[nodiscard]] bool is_busy() const { return pending_.valid(); }

private:
    std::stop_source stop_;
    std::future<Result> pending_;
    std::list<std::future<Result>> given_up_;
    std::uint64_t starts_ = 0;
};

}  // namespace structlab::viewer
