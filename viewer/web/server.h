// HTTP on the loopback address, behind a gate.
#pragma once

#include <map>
#include <stop_token>

#include "viewer/web/gate.h"

namespace structlab::viewer {

// The parameters of a request's address.
using Question = std::map<std::string, std::string>;

struct Service {
    Gate gate;
    std::optional<int> port;  // 0 for any; with none, the usual one or else any
    std::string page;
    // Gives JSON, on any thread. `may_change` is set for a POST. What it throws is sent as the reason for a failure.
    std::function<std::string(const Question&, bool may_change)> answer;
    std::function<void(int port)> on_listening;
};

// Returns once it is asked to stop. Throws base::Error if the port cannot be had.
void serve_http(const Service& service, const std::stop_token& stop);

}  // namespace structlab::viewer
