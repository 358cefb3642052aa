#include "recorder/large_arrays.h"

#include <algorithm>

#include "recorder/recorder.h"

namespace structlab::recorder {
namespace {

constexpr std::uint64_t cost_of_an_event = 32;

}  // namespace

LargeArrays::LargeArrays(std::uint64_t budget, std::function<void(const trace::Contents&)> write)
    : budget_(budget), write_(std::move(write)) {}

void LargeArrays::Account::add(std::uint64_t from, std::uint64_t to) {
    if (to <= trace::captured_bytes) return;
    low = std::min(low, std::max(from, trace::captured_bytes));
    high = std::max(high, to);
}

LargeArrays::Account* LargeArrays::account_of(const Tracked& object) {
    using enum trace::Storage;
    if (object.live_size <= trace::captured_bytes || object.live_size > budget_ / trace::largest_arrays_in_limit)
        return nullptr;
    // These can be gone by the time that the recorder hears of it.
    const trace::Storage storage = object.birth.storage;
    if (storage == device_heap || storage == argument || storage == shared || storage == local) return nullptr;
    if (!object.announced || object.bytes == nullptr) return nullptr;
    return &accounts_.try_emplace(object.birth.id, Account{&object}).first->second;
}

void LargeArrays::keep(Account& account, Need need) {
    const Tracked& object = *account.object;
    // Stores that the trace has yet to hear of would seem to be older than they are.
    if (account.high == 0 || object.dirty.high != 0) return;
    const std::uint64_t size = account.high - account.low;
    const std::uint64_t cost = size + cost_of_an_event;
    const auto is_within = [&](std::uint64_t quarters, std::uint64_t copies) {
        return spent_ + cost <= budget_ / 4 * quarters && account.spent + cost <= copies * object.live_size;
    };
    if (!(need == Need::slight ? is_within(2, 6) : need == Need::copied ? is_within(3, 12) : spent_ + cost <= budget_))
        return;
    std::optional<trace::Bytes> unwritten = trace::Bytes{};
    if (!trace::is_host_only(object.birth.storage))
        unwritten = unwritten_in ? unwritten_in(object, account.low, size) : std::nullopt;
    if (!unwritten) return;
    const auto* first = reinterpret_cast<const std::uint8_t*>(object.bytes) + account.low;
    write_({object.birth.id, account.low, {{first, first + size}}, std::move(*unwritten)});
    spent_ += cost;
    account = {.object = &object, .spent = account.spent + cost};
}

void LargeArrays::was_written(const Tracked& object, const trace::Store& store) {
    Account* account = store.writer != trace::Writer::kernel ? account_of(object) : nullptr;
    if (account == nullptr) return;
    // A writer that has no hooks may have gone on past the bytes in which it was noticed.
    if (store.writer == trace::Writer::nearby_statement) return account->add(0, object.live_size);
    const bool says_it_all = store.writer == trace::Writer::fill && !store.bytes.values.empty();
    if (says_it_all || store.offset + store.size <= trace::captured_bytes) return;
    account->add(store.offset, store.offset + store.size);
    keep(*account, Need::slight);
}

void LargeArrays::kernel_wrote(const Tracked& object, std::uint64_t low, std::uint64_t high, bool went_wrong) {
    if (Account* account = account_of(object)) {
        account->add(low, high);
        keep(*account, went_wrong ? Need::last : Need::slight);
    }
}

void LargeArrays::will_be_copied(const Tracked& object) {
    Account* account = account_of(object);
    if (account == nullptr) return;
    const auto is_data = [](std::byte byte) { return byte != std::byte{} && byte != std::byte{trace::unwritten_byte}; };
    if (account->spent == 0 && object.birth.storage == trace::Storage::host_heap &&
        std::any_of(object.bytes + trace::captured_bytes, object.bytes + object.live_size, is_data))
        account->add(0, object.live_size);
    keep(*account, Need::copied);
}

void LargeArrays::finish(const Tracked& object, bool is_readable) {
    const auto found = accounts_.find(object.birth.id);
    if (found == accounts_.end()) return;
    if (is_readable) keep(found->second, Need::last);
    accounts_.erase(found);
}

void LargeArrays::finish_all() {
    while (!accounts_.empty()) finish(*accounts_.begin()->second.object, true);
}

}  // namespace structlab::recorder
