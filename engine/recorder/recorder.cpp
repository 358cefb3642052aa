#include "recorder/recorder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "trace/trace.h"

namespace structlab::recorder {
namespace {

using trace::Storage;

constexpr std::size_t buffer_size = 1 << 16;
constexpr std::uint64_t room_past_limit = 1 << 20;
constexpr std::uint64_t compared_bytes = 4;
constexpr std::uint64_t glimpse_size = 256;

bool starts_unwritten(Storage storage) {
    return storage == Storage::device_global || storage == Storage::device_heap || storage == Storage::pinned ||
           storage == Storage::managed || storage == Storage::argument || storage == Storage::shared ||
           storage == Storage::local;
}

Stretch with_slack(const Tracked& object) { return {object.address, object.birth.size + heap_slack}; }

// Calls visit(offset, size) for the run's pieces, as far as the mirror goes.
template <class Visit>
void for_each_mirrored(const Tracked& object, const trace::Run& run, Visit visit) {
    for (std::uint64_t index = 0, start = run.start; index < run.count && start < object.mirror.size();
         ++index, start += run.stride)
        visit(start, std::min(run.size, object.mirror.size() - start));
}

}  // namespace

Recorder::Recorder(const trace::Settings& settings, const debuginfo::TypeTable& types)
    : large_arrays(settings.limits.array_mebibytes << 20,
                   [this](const trace::Contents& contents) {
                       if (full_) return;
                       buffer_ += trace::encode(contents);
                       if (buffer_.size() > buffer_size) flush();
                   }),
      types_(types),
      descriptor_(::open(settings.events_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)),
      limit_(settings.limits.trace_mebibytes << 20),
      full_(descriptor_ < 0) {}

void Recorder::append(const trace::Event& event) {
    const std::string line = trace::encode(event);
    written_ += line.size();
    buffer_ += line;
    if (buffer_.size() > buffer_size) flush();
}

void Recorder::flush() {
    for (std::string_view rest = buffer_; !rest.empty() && descriptor_ >= 0;) {
        const ssize_t count = write(descriptor_, rest.data(), rest.size());
        if (count < 0 && errno != EINTR) stop_writing();
        if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
    }
    buffer_.clear();
}

void Recorder::stop_writing() {
    descriptor_ = -1;
    full_ = true;
}

void Recorder::open(trace::Step step) { open_step_ = std::move(step); }

void Recorder::write_prelude() {
    if (open_step_) {
        append(*open_step_);
        open_step_.reset();
        ++steps_;
    }
    for (; types_written_ < types_.types().size(); ++types_written_) {
        append(trace::TypeDefinition{types_written_, types_.types()[types_written_]});
    }
    for (const trace::ObjectId id : std::exchange(quiet_ends_, {})) append(trace::Death{id, {}});
}

trace::StepIndex Recorder::commit_step() {
    if (full_) return 0;
    write_prelude();
    return steps_ - 1;
}

void Recorder::emit(const trace::Event& event) {
    if (full_) return;
    write_prelude();
    emit_in_last_step(event);
}

void Recorder::emit_in_last_step(const trace::Event& event) {
    if (full_) return;
    append(event);
    full_ |= written_ > limit_;
    if (full_) append(trace::DetailEnds{limit_});
}

void Recorder::emit_always(const trace::Event& event) {
    const bool is_needed = std::holds_alternative<trace::End>(event) || std::holds_alternative<trace::Birth>(event);
    if (descriptor_ < 0 || (written_ > limit_ + room_past_limit && !is_needed)) return;
    write_prelude();
    append(event);
}

void Recorder::remember(Tracked& object) {
    // An address that is handed out again replaces whatever was remembered there.
    auto next = by_address_.lower_bound(object.address);
    while (next != by_address_.end() && next->first < object.address + std::max<std::uint64_t>(object.live_size, 1))
        forget(*(next++)->second);
    by_address_.emplace_hint(next, object.address, &object);
    const Storage storage = object.birth.storage;
    if (storage == Storage::host_heap) {
        blocks_.assign(with_slack(object), &object, object.live_size);
    } else if (storage != Storage::stack) {
        (storage == Storage::host_global ? globals_ : cudas_).add(with_slack(object));
    }
}

void Recorder::start(Tracked& object, trace::Birth birth, const void* bytes) {
    birth.id = ++last_id_;
    object.address = birth.address;
    object.live_size = birth.size;
    object.bytes = static_cast<const std::byte*>(bytes);
    object.birth = std::move(birth);
    remember(object);
    after_start(object);
    if (full_) return;
    object.announced = true;
    emit(object.birth);
    const std::uint64_t kept = std::min(object.live_size, trace::captured_bytes);
    const Storage storage = object.birth.storage;
    if (storage == Storage::stack || storage == Storage::host_heap) {
        object.mirror.assign(kept, trace::unwritten_byte);
    } else {
        object.mirror.assign(kept, 0);
        if (trace::is_reached_by_both(storage)) std::memcpy(object.mirror.data(), bytes, kept);
        if (!starts_unwritten(storage) || (storage == Storage::managed && !object.birth.name.empty())) {
            record_write(object, {.size = object.live_size, .writer = trace::Writer::initial, .at = object.birth.at});
        }
    }
}

Tracked& Recorder::create(trace::Birth birth, const void* bytes) {
    Tracked& object = lasting_.emplace_back();
    start(object, std::move(birth), bytes);
    return object;
}

void Recorder::end(Tracked& object, const std::string& by, trace::Line at) {
    before_end(object);
    // Another variable may have taken the place of one that has gone out of scope.
    large_arrays.finish(object, object.birth.storage != Storage::stack);
    if (object.announced && !object.ended) emit_always(trace::Death{object.birth.id, by, at});
    if (blocks_.at(object.address).block == &object) blocks_.assign(with_slack(object), &object, 0);
    object.ended = true;
    object.ended_by = by;
    object.live_size = 0;
    object.mirror = std::vector<std::uint8_t>();
    object.latest_kernel_stores = std::vector<KernelStore>();
    object.filled.reset();
    object.unset_words = {};
}

void Recorder::end_quietly(Tracked& object) {
    if (object.announced && !object.ended) quiet_ends_.push_back(object.birth.id);
    object.ended = true;
    end(object, {});
    forget(object);
}

void Recorder::watch_block(Tracked& block) {
    block.watched = true;
    blocks_.assign(with_slack(block), &block, 0);
}

void Recorder::forget(const Tracked& object) {
    const auto found = by_address_.find(object.address);
    if (found == by_address_.end() || found->second != &object) return;
    by_address_.erase(found);
    large_arrays.finish(object, false);
    if (object.birth.storage == Storage::host_heap) blocks_.assign(with_slack(object), nullptr, 0);
}

trace::ObjectId Recorder::announce(Tracked& object) {
    if (!object.announced && written_ <= limit_ + room_past_limit) {
        object.announced = true;
        emit_always(object.birth);
        if (object.ended) emit_always(trace::Death{object.birth.id, object.ended_by});
    }
    return object.announced ? object.birth.id : 0;
}

trace::ObjectId Recorder::announce(std::uint64_t address) {
    Tracked* object = near(address, 1);
    return object != nullptr ? announce(*object) : 0;
}

Tracked* Recorder::near(std::uint64_t address, std::uint64_t slack) const {
    if (Tracked* block = blocks_.at(address).block; block != nullptr && address - block->address < block->birth.size)
        return block;
    const auto after = by_address_.upper_bound(address);
    if (after == by_address_.begin()) return nullptr;
    Tracked* object = std::prev(after)->second;
    return address - object->address < object->birth.size + slack ? object : nullptr;
}

Stretch Recorder::vacancy_at(std::uint64_t address) const {
    const auto after = by_address_.upper_bound(address);
    std::uint64_t low = 0;
    if (after != by_address_.begin()) {
        const Tracked& before = *std::prev(after)->second;
        const bool is_variable = before.birth.storage == Storage::stack || before.birth.storage == Storage::host_global;
        low = before.address + before.birth.size + (is_variable ? 0 : heap_slack);
    }
    if (address < low) return {};
    return {low, (after != by_address_.end() ? after->first : UINT64_MAX) - low};
}

Tracked* Recorder::find(std::uint64_t address) const {
    Tracked* object = near(address, 0);
    return object != nullptr && object->holds(address) ? object : nullptr;
}

void Recorder::record_write(Tracked& object, trace::Store store) {
    if (full_ || object.ended || store.size == 0) return;
    store.object = object.birth.id;
    object.latest_kernel_stores.clear();
    for_each_mirrored(object, store.run(), [&](std::uint64_t offset, std::uint64_t size) {
        std::uint8_t* mirrored = &object.mirror[offset];
        std::memcpy(mirrored, object.bytes + offset, size);
        store.bytes.values.insert(store.bytes.values.end(), mirrored, mirrored + size);
    });
    emit(store);
    large_arrays.was_written(object, store);
}

void Recorder::record_kernel_stores(Tracked& object, std::vector<KernelStore> stores) {
    const bool is_repeated = stores == object.latest_kernel_stores;
    for (const KernelStore& each : stores) {
        bool is_news = !is_repeated;
        for_each_mirrored(object, each.run, [&](std::uint64_t offset, std::uint64_t size) {
            is_news = is_news || std::memcmp(&object.mirror[offset], object.bytes + offset, size) != 0;
        });
        trace::Store store{.writer = trace::Writer::kernel, .at = each.at};
        store.set_run(each.run);
        if (is_news) record_write(object, store);
    }
    object.latest_kernel_stores = std::move(stores);
}

void Recorder::record_write(std::uint64_t address, std::uint64_t size, trace::Writer writer, std::uint64_t source,
                            trace::Line at) {
    auto entry = by_address_.upper_bound(address);
    if (entry != by_address_.begin()) --entry;
    for (; entry != by_address_.end() && entry->first < address + size; ++entry) {
        Tracked& object = *entry->second;
        const std::uint64_t low = std::max(address, object.address);
        const std::uint64_t high = std::min(address + size, object.address + object.live_size);
        if (low >= high) continue;
        record_write(object, {.offset = low - object.address,
                              .size = high - low,
                              .writer = writer,
                              .source = source != 0 ? source + (low - address) : 0,
                              .at = at});
    }
}

void Recorder::record_changes(Tracked& object, trace::Writer writer, std::uint64_t low, std::uint64_t high,
                              trace::Line at) {
    high = std::min<std::uint64_t>(high, object.mirror.size());
    const auto differs = [&](std::uint64_t offset, std::uint64_t size) {
        return std::memcmp(&object.mirror[offset], object.bytes + offset, std::min(size, high - offset)) != 0;
    };
    if (full_ || low >= high || !differs(low, high - low)) return;
    trace::FootprintBuilder changed(SIZE_MAX);
    for (std::uint64_t start = low / compared_bytes * compared_bytes; start < high; start += compared_bytes) {
        if (differs(start, compared_bytes)) changed.add(start, std::min(compared_bytes, high - start));
    }
    for (const trace::Run& run : changed.finish().runs) {
        trace::Store store{.writer = writer, .at = at};
        store.set_run(run);
        record_write(object, store);
    }
}

void Recorder::record_unseen_stores() {
    constexpr std::size_t most_blocks = 32;
    for (std::size_t index = lasting_.size() - std::min(lasting_.size(), most_blocks); index < lasting_.size();
         ++index) {
        Tracked& object = lasting_[index];
        if (object.birth.storage == trace::Storage::host_heap && !object.ended && !object.birth.by_library)
            record_changes(object, trace::Writer::nearby_statement);
    }
}

void Recorder::glimpse(std::uint64_t address) {
    Tracked* object = find(address);
    if (object == nullptr || object->bytes == nullptr ||
        (!full_ && address - object->address < object->mirror.size()) || announce(*object) == 0)
        return;
    const std::uint64_t offset = (address - object->address) - std::min(address - object->address, glimpse_size / 2);
    const auto* first = reinterpret_cast<const std::uint8_t*>(object->bytes) + offset;
    const std::uint64_t size = std::min(glimpse_size, object->live_size - offset);
    emit_always(trace::Store{object->birth.id, offset, size, {{first, first + size}}, trace::Writer::glimpse});
}

}  // namespace structlab::recorder
