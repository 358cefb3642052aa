#include "base/cancellation.h"

#include <utility>

namespace structlab::base {
namespace {

thread_local std::stop_token token_of_thread;

}  // namespace

Cancellable::Cancellable(std::stop_token token) : outer_(std::exchange(token_of_thread, std::move(token))) {}
Cancellable::~Cancellable() { token_of_thread = std::move(outer_); }
std::stop_token Cancellable::token() { return token_of_thread; }

}  // namespace structlab::base
