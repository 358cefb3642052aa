#include "viewer/inside_state.h"

#include <fmt/format.h>

#include <utility>

#include "base/cancellation.h"
#include "viewer/futures.h"
#include "viewer/insides.h"
#include "viewer/layout/inside/words.h"

namespace structlab::viewer {

void InsideState::open(std::unique_ptr<InsideView> opened) {
    close();
    view = std::move(opened);
}

void InsideState::close() {
    for (Running& each : running_) each.stop.request_stop();
    running_.clear();
    view.reset();
    typed.reset();
}

bool InsideState::update() {
    if (!view) return false;
    for (InsideView::Errand& errand : std::exchange(view->errands, {})) {
        // The view has no use for an earlier answer of the same kind.
        for (Running& each : running_) {
            if ((each.errand.wish.watched_size != 0) == (errand.wish.watched_size != 0)) each.stop.request_stop();
        }
        Running& added = running_.emplace_back(Running{std::move(errand)});
        added.block = std::async(std::launch::async, [run = view->run, wish = added.errand.wish,
                                                      threads = added.errand.threads, token = added.stop.get_token()] {
            const base::Cancellable cancellable(token);
            return fetched(*run, wish, threads);
        });
    }
    return std::erase_if(running_, [](Running& each) {
               if (!is_ready(each.block)) return false;
               try {
                   if (!each.stop.stop_requested()) each.errand.deliver(each.block.get());
               } catch (const std::exception& error) {
                   each.errand.refuse(error.what());
               }
               return true;
           }) > 0;
}

std::string InsideState::place_in_words() const {
    std::string text = fmt::format("launch {}", view->launch.number);
    if (!view->first || view->is_waiting) return text;
    const trace::Thread who = view->first->who();
    text += fmt::format(" - block {} - thread {} - line {}", short_index(who.block, view->launch->grid),
                        short_index(who.thread, view->launch->block), view->first->line().line);
    if (view->second) text += " - beside " + thread_in_words(*view, view->second->who());
    if (view->selected) text += " - " + element_in_words(*view, view->selected->element);
    return typed ? text + " - Go to" : text;
}

}  // namespace structlab::viewer
