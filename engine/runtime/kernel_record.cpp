#include "runtime/kernel_record.h"

#include <cstring>
#include <utility>

#include "debuginfo/type_names.h"

namespace structlab::runtime {
namespace {

using recorder::KernelStore;
using recorder::Tracked;

constexpr std::size_t most_recorded_heap_changes = 4096;
// Of each kernel, unless a later launch has something new to show.
constexpr std::uint64_t launches_with_shared_contents = 4;
constexpr std::size_t most_runs_past_captured = 16;

// A kernel may copy data that was never written, and the place that it goes to then has no value either. The host's
// filler is kept, because a never-set pointer is known by it.
void add_defined(std::vector<KernelStore>& stores, trace::Line at, const trace::Run& run,
                 const device::Definedness& definedness, const Region* region = nullptr) {
    if (definedness.count_undefined(run.start, run.end() - run.start) == 0) return stores.push_back({at, run});
    const auto has_value = [&](std::uint64_t byte) {
        if (region != nullptr && region->bytes[byte] == std::byte{trace::unwritten_byte}) return true;
        return !definedness.is_undefined(byte, 1) ||
               (region != nullptr && region->result_at(byte) != device::UseSet::none);
    };
    trace::FootprintBuilder defined(SIZE_MAX);
    for (std::uint64_t piece = 0; piece < run.count; ++piece) {
        for (std::uint64_t byte = run.start + piece * run.stride, end = byte + run.size; byte < end; ++byte) {
            if (has_value(byte)) defined.add(byte, 1);
        }
    }
    for (const trace::Run& part : defined.finish().runs) stores.push_back({at, part});
}

class ReportWriter {
public:
    ReportWriter(Context& gpu, const Kernel& kernel, const device::Launch& launch, device::Report& report)
        : gpu_(gpu),
          kernel_(kernel),
          launch_(launch),
          report_(report),
          session_(recorder::session()),
          recorder_(session_.recorder),
          step_(recorder_.commit_step()) {}

    // A mistake's cause comes before what may follow from it.
    void write() {
        const bool has_news = drop_what_was_told();
        heap_births();
        if (kernel_.description->declaration.declared &&
            (has_news || kernel_.launches_run <= launches_with_shared_contents))
            std::ranges::for_each(report_.shared,
                                  [&](const device::SharedContents& contents) { show_shared(contents); });
        touches();
        last_writes();
        keep_large_arrays(has_news || !report_.faults.empty());
        for (const trace::Divergence& divergence : report_.divergences) recorder_.emit_always(divergence);
        for (auto& overlay : report_.overlays) emit_with_object<trace::Overlay>(overlay);
        for (const auto& indexing : report_.indexings) {
            if (object_of(indexing.region, indexing.local, indexing.by) != 0)
                recorder_.emit(static_cast<const trace::Indexing&>(indexing));
        }
        for (device::Fault& fault : report_.faults) {
            const bool is_others = fault.kind == trace::FaultKind::others_variable;
            if (fault.used_in == 0)
                fault.object = object_of(fault.region, fault.local,
                                         is_others ? fault.owner : trace::Thread{fault.block, fault.thread});
            session_.record_fault(fault);
        }
        keep_uses();
        for (const trace::NonFinite& made : report_.non_finites) {
            if (gpu_.told.non_finites.emplace(made.at, made.is_nan).second) recorder_.emit(made);
        }
        for (auto& race : report_.races) emit_with_object<trace::Race>(race);
        if (report_.has_unchecked_races && !std::exchange(gpu_.told.unchecked_races, true))
            recorder_.emit_always(trace::RacesUnchecked{gpu_.machine.race_budget});
        heap_deaths();
        for (auto& [variable, object] : passing_) recorder_.end_quietly(object);
    }

private:
    [[nodiscard]] std::int64_t& farthest_index(const device::About<trace::Indexing>& indexing) const {
        const void* variable =
            indexing.region != nullptr ? static_cast<const void*>(indexing.region) : indexing.local.declaration;
        return gpu_.told.indices[{indexing.at, indexing.element_size, variable, indexing.index < 0}];
    }

    bool drop_what_was_told() {
        AlreadyTold& told = gpu_.told;
        std::erase_if(report_.races, [&](const trace::Race& race) {
            return told.races.contains({race.earlier.at, race.later.at, race.distance, race.same_value});
        });
        for (const trace::Race& race : report_.races)
            told.races.emplace(race.earlier.at, race.later.at, race.distance, race.same_value);
        std::erase_if(report_.divergences,
                      [&](const trace::Divergence& each) { return !told.barriers.insert(each.barrier).second; });
        std::erase_if(report_.overlays,
                      [&](const trace::Overlay& each) { return !told.overlays.insert(each.read).second; });
        std::erase_if(report_.indexings,
                      [&](const auto& each) { return std::abs(each.index) <= farthest_index(each); });
        for (const auto& each : report_.indexings)
            farthest_index(each) = std::max(farthest_index(each), std::abs(each.index));
        return !report_.races.empty() || !report_.divergences.empty() || !report_.overlays.empty() ||
               report_.fatal() != nullptr;
    }

    // By the time that a result is fetched, what it came from may be gone.
    void keep_uses() {
        device::UnwrittenUses& uses = gpu_.machine.unwritten_uses;
        for (auto index = report_.first_use; index < uses.count(); ++index) {
            device::UnwrittenUse& use = uses[index];
            if (use.is_told || !use.has_left_block) continue;
            use.fault.object = object_of(use.region, {}, {});
            use.fault.used_in = step_;
        }
    }

    template <class Event>
    void emit_with_object(device::About<Event>& event) {
        event.object = object_of(event.region, {}, {});
        if (event.object == 0) return;
        if (event.region->storage != Storage::shared) {
            // Registered memory may be only a part of the host's object.
            const std::uint64_t address = raw(event.region->base) + event.offset;
            const Tracked* object = recorder_.near(address, 0);
            if (object == nullptr || object->birth.id != event.object) return;
            event.offset = address - object->address;
            recorder_.glimpse(address);
        }
        recorder_.emit_always(static_cast<const Event&>(event));
    }

    // An object with virtual functions starts with a pointer into its own class's vtable. 0 for any other.
    [[nodiscard]] trace::TypeId class_of(const Region& block) const {
        device::Address vtable{};
        if (block.freed || block.size < sizeof vtable) return 0;
        std::memcpy(&vtable, block.bytes, sizeof vtable);
        const Region* table = gpu_.machine.memory.find(vtable);
        if (table == nullptr || table->storage != Storage::device_variable) return 0;
        const trace::TypeId type = kernel_.module->debug->class_with_vtable(kernel_.module->program->name_of(*table));
        return session_.types.types()[type].size == block.size ? type : 0;
    }

    void track_heap_block(const Region& region, trace::Line at) const {
        gpu_.track(const_cast<Region&>(region), {.storage = Storage::device_heap,
                                                 .address = raw(region.base),
                                                 .size = region.size,
                                                 .type = class_of(region),
                                                 .at = at,
                                                 .origin = "malloc"});
    }

    void heap_births() const {
        std::size_t count = 0;
        for (const device::HeapChange& change : report_.heap_changes) {
            if (!change.is_release && ++count <= most_recorded_heap_changes)
                track_heap_block(*change.region, change.at);
        }
    }

    void heap_deaths() const {
        for (const device::HeapChange& change : report_.heap_changes) {
            Tracked* object = change.is_release ? gpu_.tracked(change.region) : nullptr;
            if (object != nullptr) recorder_.end(*object, "free", change.at);
        }
    }

    // Shared and local memory are gone when the launch ends, so their objects last for its step alone.
    Tracked& passing_object(const void* variable, trace::Birth birth, const std::byte* bytes) {
        for (auto& [known, object] : passing_) {
            if (known == variable) return object;
        }
        birth.origin = kernel_.description->name;
        birth.frame = step_;
        birth.is_unrecorded = bytes == nullptr;
        Tracked& object = passing_.emplace_back(variable, Tracked()).second;
        recorder_.start(object, std::move(birth), bytes);
        return object;
    }

    [[nodiscard]] trace::Birth birth_of_shared(const Region& region) const {
        const Module& module = *kernel_.module;
        trace::Birth birth{.storage = Storage::shared,
                           .address = raw(region.base),
                           .size = region.size,
                           .owner = {report_.shared_block}};
        birth.is_dynamic = &region == &module.program->dynamic_shared();
        std::string symbol = module.program->name_of(region);
        // Several arrays give it no one type. The first is at least where it starts.
        const std::set<std::string>& arrays = launch_.kernel->extern_arrays;
        if (birth.is_dynamic && !arrays.empty())
            symbol = std::ranges::min(arrays, {},
                                      [&](const std::string& name) { return module.debug->variable(name).declared; });
        const trace::Declaration declaration = module.debug->variable(symbol);
        birth.name = declaration.name.empty() ? debuginfo::plain_symbol_name(symbol) : declaration.name;
        birth.type = declaration.type;
        birth.at = declaration.declared;
        birth.by_library = !declaration.declared;
        if (!birth.is_dynamic) return birth;
        birth.size = launch_.dynamic_shared_bytes;
        const trace::TypeId element = session_.types.types()[declaration.type].target;
        const std::uint64_t element_size = session_.types.types()[element].size;
        birth.type = element_size != 0 ? session_.types.array_of(element, birth.size / element_size, true) : 0;
        return birth;
    }

    [[nodiscard]] bool shows_first_block() const { return report_.shared_block == trace::Triple{}; }

    void show_shared(const device::SharedContents& contents) {
        if (contents.bytes.empty()) return;
        Tracked& object = passing_object(contents.region, birth_of_shared(*contents.region), contents.bytes.data());
        std::vector<KernelStore> stores;
        if (!shows_first_block()) add_defined(stores, {}, {0, contents.bytes.size()}, contents.definedness);
        for (const device::LastWrite& write : report_.last_writes) {
            if (!shows_first_block() || write.region != contents.region) continue;
            for (const trace::Run& run : write.runs) add_defined(stores, write.at, run, contents.definedness);
        }
        recorder_.record_kernel_stores(object, std::move(stores));
    }

    // Makes sure that the trace knows it. 0 if there is neither a region nor a variable.
    trace::ObjectId object_of(const Region* region, const device::LocalVariable& local, const trace::Thread& owner) {
        if (const trace::StackVariable* variable = local.declaration) {
            return recorder_.announce(passing_object(variable,
                                                     {.storage = Storage::local,
                                                      .address = raw(local.address),
                                                      .size = variable->size,
                                                      .name = variable->name,
                                                      .type = variable->type,
                                                      .at = variable->declared,
                                                      .owner = owner},
                                                     nullptr));
        }
        if (region == nullptr) return 0;
        if (region->storage == Storage::shared)
            return recorder_.announce(passing_object(region, birth_of_shared(*region), nullptr));
        if (region->storage == Storage::device_heap && gpu_.tracked(region) == nullptr) track_heap_block(*region, {});
        if (region->storage == Storage::device_variable && gpu_.tracked(region) == nullptr) track_static(*region);
        return recorder_.announce(raw(region->base));
    }

    // The host never registers a function's static variable.
    void track_static(const Region& region) const {
        const trace::Declaration variable = kernel_.module->debug->variable(kernel_.module->program->name_of(region));
        if (!variable.declared) return;
        gpu_.track(const_cast<Region&>(region), {.storage = Storage::device_variable,
                                                 .address = raw(region.base),
                                                 .size = region.size,
                                                 .name = variable.name,
                                                 .type = variable.type,
                                                 .at = variable.declared});
    }

    // Null unless the trace follows it, and has its values.
    [[nodiscard]] Tracked* followed(const Region& region) const {
        Tracked* object = recorder_.find(raw(region.base));
        const bool is_followed =
            object != nullptr && object->announced && (region.storage != Storage::shared || shows_first_block());
        return is_followed && (region.storage == Storage::shared || object->holds(raw(region.base) + region.size - 1))
                   ? object
                   : nullptr;
    }

    void touches() {
        for (auto& touch : report_.touches) {
            Tracked* object = followed(*touch.region);
            if (object == nullptr) continue;
            const std::uint64_t shift = raw(touch.region->base) - object->address;
            touch.object = object->birth.id;
            touch.low += shift;
            touch.high += shift;
            for (trace::Run& run : touch.runs) run.start += shift;
            recorder_.emit(static_cast<const trace::Touch&>(touch));
        }
        for (auto touch = report_.touches.begin(); touch != report_.touches.end(); ++touch) {
            if (touch->object != 0 && touch->is_write && touch->high > trace::captured_bytes)
                record_past_captured(touch);
        }
    }

    // There, it is not known which of two lines wrote a byte last. An object's touches lie side by side.
    void record_past_captured(std::vector<device::About<trace::Touch>>::iterator touch) const {
        const auto alike = std::ranges::equal_range(report_.touches, touch->region->base, {},
                                                    [](const auto& each) { return each.region->base; });
        const bool is_contested = std::ranges::any_of(alike, [&](const trace::Touch& other) {
            return other.is_write && other.at != touch->at && other.first_common_byte(*touch);
        });
        const bool is_whole = !touch->is_summary && touch->runs.size() <= most_runs_past_captured;
        for (const trace::Run& run :
             is_whole ? touch->runs : std::vector<trace::Run>{{touch->low, touch->high - touch->low}}) {
            trace::Store store{.object = touch->object,
                               .writer = trace::Writer::kernel,
                               .at = touch->at,
                               .is_summary = !is_whole || is_contested};
            store.set_run(run);
            if (run.end() > trace::captured_bytes) recorder_.emit(store);
        }
    }

    void keep_large_arrays(bool went_wrong) const {
        std::map<trace::ObjectId, std::tuple<const Tracked*, std::uint64_t, std::uint64_t>> written;
        for (const auto& touch : report_.touches) {
            if (touch.object == 0 || !touch.is_write || touch.high <= trace::captured_bytes) continue;
            auto& [object, low, high] =
                written.try_emplace(touch.object, followed(*touch.region), touch.low, touch.high).first->second;
            low = std::min(low, touch.low);
            high = std::max(high, touch.high);
        }
        for (const auto& [id, span] : written) {
            const auto& [object, low, high] = span;
            recorder_.large_arrays.kernel_wrote(*object, low, high, went_wrong);
        }
    }

    void last_writes() const {
        std::vector<KernelStore> stores;
        for (auto write = report_.last_writes.begin(); write != report_.last_writes.end(); ++write) {
            const Region& region = *write->region;
            Tracked* object = region.bytes != nullptr && !region.freed ? followed(region) : nullptr;
            if (object == nullptr) continue;
            for (const trace::Run& run : write->runs) add_defined(stores, write->at, run, region.definedness, &region);
            if (write + 1 != report_.last_writes.end() && (write + 1)->region == &region) continue;
            for (KernelStore& store : stores) store.run.start += raw(region.base) - object->address;
            recorder_.record_kernel_stores(*object, std::exchange(stores, {}));
        }
    }

    Context& gpu_;
    const Kernel& kernel_;
    const device::Launch& launch_;
    device::Report& report_;
    recorder::Session& session_;
    recorder::Recorder& recorder_;
    trace::StepIndex step_;
    std::deque<std::pair<const void*, Tracked>> passing_;
};

}  // namespace

void record_launch_report(Context& gpu, const Kernel& kernel, const device::Launch& launch, device::Report& report) {
    ReportWriter(gpu, kernel, launch, report).write();
}

}  // namespace structlab::runtime
