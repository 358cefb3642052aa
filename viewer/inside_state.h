// The inside of a launch while the window shows it. Its errands run on other threads.
#pragma once

#include <future>
#include <list>
#include <stop_token>

#include "viewer/layout/inside/inside_view.h"

namespace structlab::viewer {

class InsideState {
public:
    InsideState() = default;
    ~InsideState() { close(); }
    InsideState(const InsideState&) = delete;
    InsideState& operator=(const InsideState&) = delete;

    std::unique_ptr<InsideView> view;  // null while the whole run is shown
    std::optional<std::string> typed;  // while a place is being typed

    void open(std::unique_ptr<InsideView> opened);
    void close();
    // True if anything on screen has changed.
    bool update();
    [[nodiscard]] bool is_waiting() const { return view && (!view->errands.empty() || !running_.empty()); }
    // For the window's title.
    [[nodiscard]] std::string place_in_words() const;

private:
    struct Running {
        InsideView::Errand errand;
        std::stop_source stop{};
        std::future<SharedBlock> block{};
    };
    std::list<Running> running_;
};

}  // namespace structlab::viewer
