// Which requests `structlab serve` lets in (docs/browser.md). It knows nothing of the HTTP library.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace structlab::viewer {

// What a request says of itself.
struct Caller {
    std::string method;
    std::string path;
    std::function<std::string(const char* name)> header;  // empty if there is none
    bool wants_page = false;                              // and not an answer to a question
    std::string token_in_address;
};

struct Refusal {
    int status = 0;
    std::string reason;
    bool lacks_token = false;
};

struct Gate {
    std::string token;
    std::string proxy_host;  // a name that this server also goes by, if there is one

    [[nodiscard]] std::optional<Refusal> refusal_of(const Caller& caller) const;
};

// 192 bits from the kernel, in hexadecimal.
std::string new_token();

}  // namespace structlab::viewer
