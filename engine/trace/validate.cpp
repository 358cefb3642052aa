// The guarantees that let analysis index into a trace without checking.
#include <algorithm>
#include <unordered_map>

#include "trace/block_record.h"
#include "trace/trace.h"

namespace structlab::trace {
namespace {

constexpr std::uint64_t largest_size = std::uint64_t{1} << 48;
constexpr std::uint32_t most_types = 1 << 20;
constexpr int deepest_type = 200;

void require(bool holds, const char* what) {
    if (!holds) throw FormatError(std::string("the trace is damaged: ") + what);
}

class Validator {
public:
    explicit Validator(const std::vector<Source>& sources) : files_(sources.size()) {}

    void line(Line at) const { require(!at || at.file < files_, "a line is in no source file"); }

    void operator()(const Step& step) {
        line(step.at);
        for (const Line caller : step.callers) line(caller);
        require(step.issued <= steps_, "work comes before its call");
        ++steps_;
    }
    void define(TypeId id, const Type& type) {
        require(id == types_.size() && id < most_types, "types are out of order");
        require(type.size < largest_size && type.count < largest_size, "a type is too large");
        line(type.declared);
        for (const Field& field : type.fields) {
            line(field.declared);
            require(field.offset <= type.size && field.bit_offset < 8 && field.bit_count <= 128,
                    "a field is outside its type");
        }
        types_.push_back(&type);
    }
    void operator()(const TypeDefinition& definition) { define(definition.id, definition.type); }
    void operator()(const Birth& birth) {
        require(birth.id != 0 && sizes_.emplace(birth.id, birth.size).second, "an object is born twice");
        require(birth.size < largest_size && birth.address < largest_size, "an object is too large");
        require(birth.type < types_.size() && birth.device_type < types_.size(), "an object has no type");
        optional_object(birth.stand_in);
        line(birth.at);
    }
    void operator()(const Death& death) const {
        object(death.id);
        line(death.at);
    }
    void operator()(const Store& store) const {
        const std::uint64_t size = object(store.object);
        require(store.offset <= size && store.size <= size - store.offset && store.bytes.values.size() <= store.size,
                "a store is outside its object");
        require(store.stride == 0 || (store.piece != 0 && store.piece <= store.stride && store.piece <= store.size &&
                                      (store.size - store.piece) % store.stride == 0 &&
                                      store.bytes.values.size() <= store.run().count * store.piece),
                "the pieces of a store do not fit it");
        line(store.at);
    }
    void operator()(const Contents& contents) const {
        const std::uint64_t size = object(contents.object);
        const std::uint64_t count = contents.bytes.values.size();
        require(contents.offset <= size && count <= size - contents.offset, "an array's values are outside it");
        require(contents.unwritten.values.empty() || contents.unwritten.values.size() == (count + 7) / 8,
                "an array's values and their states differ in number");
    }
    void operator()(const Launch& launch) const {
        line(launch.declared);
        for (const ObjectId argument : launch.arguments) object(argument);
        for (const TypeId type : launch.host_types) require(type < types_.size(), "an argument has no type");
    }
    void operator()(const Touch& touch) const {
        footprint(touch, touch.object);
        line(touch.at);
    }
    void operator()(const HostRead& read) const {
        footprint(read, read.object);
        line(read.at);
    }
    void operator()(const NonFinite& made) const { line(made.at); }
    void operator()(const Call& call) const {
        for (const EventWait& wait : call.waits) {
            line(wait.at);
            line(wait.recorded_at);
        }
    }
    void operator()(const Race& race) const {
        require(race.offset < object(race.object), "a race is outside its object");
        for (const Line at : {race.earlier.at, race.later.at, race.signalled_at}) line(at);
    }
    void operator()(const Divergence& divergence) const {
        for (const Line at : {divergence.barrier, divergence.branch, divergence.other_barrier}) line(at);
    }
    void operator()(const Overlay& overlay) const {
        require(overlay.offset < object(overlay.object), "an overlay is outside its object");
        for (const Line at : {overlay.first.declared, overlay.second.declared, overlay.first_written,
                              overlay.second_written, overlay.read})
            line(at);
    }
    void operator()(const Indexing& indexing) const {
        line(indexing.at);
        for (const Line at : indexing.formed_at) line(at);
    }
    void operator()(const Fault& fault) const {
        optional_object(fault.object);
        line(fault.at);
        line(fault.computed_at);
        require(fault.used_in < steps_, "a fault comes before its kernel");
    }
    void operator()(const End& end) const { line(end.at); }
    void operator()(const auto& /*event*/) const {}

    void finish() {
        heights_.assign(types_.size(), 0);
        for (TypeId id = 0; id < types_.size(); ++id) height(id, 0);
    }

private:
    std::uint64_t object(ObjectId id) const {
        const auto found = sizes_.find(id);
        require(found != sizes_.end(), "an event names no object");
        return found->second;
    }
    void footprint(const Footprint& bytes, ObjectId id) const {
        require(bytes.low <= bytes.high && bytes.high <= object(id), "an access is outside its object");
        for (const Run& run : bytes.runs) {
            const bool is_spaced = run.count == 1 || (run.count > 1 && run.size <= run.stride && run.stride != 0 &&
                                                      run.count <= largest_size / run.stride + 1);
            require(run.start < largest_size && run.size < largest_size && is_spaced && run.start >= bytes.low &&
                        run.end() <= bytes.high,
                    "an access is outside its bounds");
        }
    }
    void optional_object(ObjectId id) const {
        if (id != 0) object(id);
    }

    // A file that is cut off may name types that it no longer defines; readers take those as unknown.
    int height(TypeId id, int depth) {
        if (id >= types_.size()) return 1;
        require(depth < deepest_type, "a type contains itself");
        if (heights_[id] == 0) {
            int below = types_[id]->kind == TypeKind::array ? height(types_[id]->target, depth + 1) : 0;
            for (const Field& field : types_[id]->fields) below = std::max(below, height(field.type, depth + 1));
            heights_[id] = below + 1;
            require(below < deepest_type, "types nest too deeply");
        }
        return heights_[id];
    }

    std::size_t files_;
    const Type unknown_;
    std::vector<const Type*> types_{&unknown_};
    std::vector<int> heights_;
    std::unordered_map<ObjectId, std::uint64_t> sizes_;
    StepIndex steps_ = 0;
};

}  // namespace

void validate_types(const std::vector<Type>& types, const std::vector<Source>& sources) {
    Validator validator(sources);
    for (TypeId id = 1; id < types.size(); ++id) validator.define(id, types[id]);
    validator.finish();
}

void validate(const Trace& trace) {
    require(!trace.sources.empty(), "it holds no source");
    require(trace.events.empty() || std::holds_alternative<Step>(trace.events.front()), "it starts without a step");
    Validator validator(trace.sources);
    for (const Diagnostic& diagnostic : trace.diagnostics) {
        validator.line(diagnostic.at);
        for (const Line related : diagnostic.related) validator.line(related);
    }
    for (const Event& event : trace.events) std::visit(validator, event);
    validator.finish();
    for (const auto& block : trace.blocks) validate(*block, trace.sources);
}

}  // namespace structlab::trace
