// What `structlab serve` tells its page: the runs, the verdicts and the workspace's progress. A question names things
// only by ids and numbers, which are looked up; nothing in one becomes a path or a program.
#pragma once

#include <mutex>
#include <nlohmann/json_fwd.hpp>

#include "course/workspace.h"
#include "viewer/web/followed.h"
#include "viewer/web/server.h"

namespace structlab::viewer {

class Live {
public:
    Live(const course::Course& course, course::Workspace workspace, std::vector<toolchain::Request> programs);

    [[nodiscard]] std::string page() const;
    // Safe on several threads. Files are looked at when the page asks about them. Throws base::Error.
    std::string answer(const Question& question, bool may_change);

private:
    std::shared_ptr<const RunView> view_for(const Question& question);
    std::size_t program_in(const Question& question) const;
    nlohmann::json state_of_program(std::size_t index);
    void check_if_saved(const course::Exercise& exercise);
    nlohmann::json state_of_exercise(const course::Exercise& exercise);
    void change(const Question& question);

    const course::Course& course_;
    const course::Workspace workspace_;
    const std::vector<toolchain::Request> requests_;

    std::mutex mutex_;  // for all that follows
    std::map<std::pair<std::string, bool>, std::shared_ptr<const RunView>> lessons_;
    std::set<std::string> untouched_;  // exercises whose starters have not been saved since
    std::map<std::string, Followed> exercises_;
    std::map<std::size_t, Followed> programs_;
};

}  // namespace structlab::viewer
