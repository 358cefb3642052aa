#include "viewer/web/server.h"

#include <httplib.h>

#include "base/error.h"

namespace structlab::viewer {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr int usual_port = 8642;
constexpr const char* plain_text = "text/plain; charset=utf-8";

// For someone who came by a link that has no token, such as one from a list of forwarded ports.
constexpr const char* token_form = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark light"><title>structlab</title>
<main style="font: 1.1rem/1.5 sans-serif; max-width: 34em; margin: 15vh auto; padding: 1em"><h1>structlab</h1>
<p>Open the address that <code>structlab serve</code> printed when it last started, or paste its token here.</p>
<form><label>Token <input name="token" autofocus autocomplete="off" style="font: inherit"></label>
<button style="font: inherit">Open</button></form></main></html>
)";

void respond(const Service& service, const httplib::Request& request, httplib::Response& response) {
    const Caller caller{request.method, request.path, [&](const char* name) { return request.get_header_value(name); },
                        !request.has_param("ask"), request.get_param_value("token")};
    if (const std::optional<Refusal> refusal = service.gate.refusal_of(caller)) {
        response.status = refusal->status;
        if (refusal->lacks_token && caller.wants_page) return response.set_content(token_form, "text/html");
        return response.set_content(refusal->reason, plain_text);
    }
    if (caller.wants_page) return response.set_content(service.page, "text/html");
    try {
        response.set_content(service.answer({request.params.begin(), request.params.end()}, request.method == "POST"),
                             "application/json");
    } catch (const std::exception& error) {
        response.status = httplib::StatusCode::BadRequest_400;
        response.set_content(error.what(), plain_text);
    }
}

}  // namespace

void serve_http(const Service& service, const std::stop_token& stop) {
    httplib::Server server;
    // The library's own choice would let a second server share the port.
    server.set_socket_options([](socket_t socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // Content is never read, so nothing may follow a request on its connection.
    server.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_payload_max_length(0);
    server.set_default_headers({{"Cache-Control", "no-store"},
                                {"Referrer-Policy", "same-origin"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"Content-Security-Policy", "frame-ancestors 'self'"}});
    server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
        respond(service, request, response);
        return httplib::Server::HandlerResponse::Handled;
    });
    int port = service.port.value_or(usual_port);
    if (port == 0 || !server.bind_to_port(loopback, port)) {
        if (service.port.value_or(0) != 0)
            throw base::Error("cannot listen on port " + std::to_string(port) +
                              ": it is in use, or needs root. Choose another with --port, or 0 for any");
        server.stop();  // or it would refuse to bind again
        port = server.bind_to_any_port(loopback);
    }
    if (port < 0) throw base::Error("cannot listen on this machine's loopback address");
    service.on_listening(port);
    const std::jthread listener([&] { server.listen_after_bind(); });
    server.wait_until_ready();
    const std::stop_callback ending(stop, [&] { server.stop(); });
    while (server.is_running()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

}  // namespace structlab::viewer
