#include "viewer/web/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <cstdint>

#include "base/error.h"
#include "base/text.h"

namespace structlab::viewer {
namespace {

// "https://Hub.example:8000/user" gives "hub.example:8000".
std::string authority_of(const std::string& address) {
    const std::size_t scheme = address.find("://");
    const std::string rest = scheme == std::string::npos ? address : address.substr(scheme + 3);
    return base::lower_case(rest.substr(0, rest.find('/')));
}

std::string host_of(const std::string& address) {
    const std::string authority = authority_of(address);
    return authority.substr(0, authority.find(':', authority.starts_with('[') ? authority.find(']') : 0));
}

// How long it takes says nothing of where they differ.
bool is_same_secret(const std::string& given, const std::string& secret) {
    if (given.size() != secret.size()) return false;
    unsigned difference = 0;
    for (std::size_t index = 0; index < secret.size(); ++index)
        difference |= static_cast<unsigned char>(given[index] ^ secret[index]);
    return difference == 0;
}

bool is_from_elsewhere(const Caller& caller, const std::string& proxy_host) {
    // The browser sets this one, and a proxy that rewrites Host leaves it true.
    const std::string site = caller.header("Sec-Fetch-Site");
    if (site == "same-origin") return false;
    const bool follows_a_link = caller.wants_page && caller.header("Sec-Fetch-Dest") == "document";
    if (!site.empty() && site != "none" && !follows_a_link) return true;
    const std::string origin = caller.header("Origin");
    return !origin.empty() && authority_of(origin) != authority_of(caller.header("Host")) &&
           (proxy_host.empty() || host_of(origin) != host_of(proxy_host));
}

}  // namespace

std::optional<Refusal> Gate::refusal_of(const Caller& caller) const {
    const std::string host = host_of(caller.header("Host"));
    const bool is_loopback = host == "127.0.0.1" || host == "localhost" || host == "[::1]";
    if (!is_loopback && (proxy_host.empty() || host != host_of(proxy_host)))
        return Refusal{403,
                       "This server does not go by that name. Behind a proxy, start it with --proxy-host and the "
                       "name that is in the browser's address."};
    if (is_from_elsewhere(caller, proxy_host)) return Refusal{403, "This server answers only its own page."};
    // No cookie is used, because a browser would send it to every other port of this machine too.
    if (!is_same_secret(caller.wants_page ? caller.token_in_address : caller.header("X-Structlab-Token"), token))
        return Refusal{403, "This needs the token that `structlab serve` printed when it last started.", true};
    if (caller.method != "GET" && (caller.method != "POST" || caller.wants_page))
        return Refusal{405, "This server does not take that method."};
    const std::string length = caller.header("Content-Length");
    if ((!length.empty() && length != "0") || !caller.header("Transfer-Encoding").empty())
        return Refusal{413, "This server accepts no content. It reads only what you save in your own editor."};
    // Whatever comes before that is a proxy's prefix, and is never looked at.
    if (!caller.path.ends_with('/')) return Refusal{404, "This server has no files. Its address ends in a slash."};
    return std::nullopt;
}

std::string new_token() {
    std::array<std::uint8_t, 24> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) throw base::Error("the system gave no random bytes for a token");
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace structlab::viewer
