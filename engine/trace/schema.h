// How the trace's structs map to JSON. The names here are the file format: add to them; changing one takes a new
// version and a migration. A member that has its default value is left out, and one that is missing gets it.
#pragma once

#include <nlohmann/json.hpp>

#include "trace/trace.h"

namespace structlab::trace {

#define STRUCTLAB_WRITE_MEMBER(member) write_member(json, #member, value.member, defaults.member);
#define STRUCTLAB_READ_MEMBER(member) \
    if (const auto found = json.find(#member); found != json.end()) found->get_to(value.member);
#define STRUCTLAB_VISIT_MEMBER(member) visit(#member, &Body::member);
#define STRUCTLAB_SCHEMA(Name, ...)                                                    \
    template <std::same_as<Name> Body>                                                 \
    void for_each_member(const Body&, auto visit) {                                    \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(STRUCTLAB_VISIT_MEMBER, __VA_ARGS__)) \
    }                                                                                  \
    inline void to_json(nlohmann::json& json, const Name& value) {                     \
        const Name defaults;                                                           \
        json = nlohmann::json::object();                                               \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(STRUCTLAB_WRITE_MEMBER, __VA_ARGS__)) \
    }                                                                                  \
    inline void from_json(const nlohmann::json& json, Name& value) {                   \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(STRUCTLAB_READ_MEMBER, __VA_ARGS__))  \
    }
#define STRUCTLAB_ENUMERATOR(name) {name, #name},
#define STRUCTLAB_ENUM_SCHEMA(Name, ...)                                                              \
    inline const auto& names_of(Name) {                                                               \
        using enum Name;                                                                              \
        static constexpr std::pair<Name, const char*> names[]{                                        \
            NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(STRUCTLAB_ENUMERATOR, __VA_ARGS__))};            \
        return names;                                                                                 \
    }                                                                                                 \
    inline void to_json(nlohmann::json& json, Name value) { json = name_in(names_of(value), value); } \
    inline void from_json(const nlohmann::json& json, Name& value) { value = value_in(names_of(value), json); }

const char* name_in(const auto& names, auto wanted) {
    for (const auto& [value, name] : names) {
        if (value == wanted) return name;
    }
    throw FormatError("a value has no name in the trace format");
}

auto value_in(const auto& names, const nlohmann::json& json) {
    const auto& wanted = json.get_ref<const std::string&>();
    for (const auto& [value, name] : names) {
        if (wanted == name) return value;
    }
    throw FormatError("'" + wanted + "' is not a word of the trace format");
}

template <class Value>
bool is_left_out(const Value& value, const Value& fallback) {
    if constexpr (requires { value.capacity(); } && !std::is_same_v<Value, std::string>) {
        return value.empty();
    } else if constexpr (std::equality_comparable<Value>) {
        return value == fallback;
    }
    return false;
}

template <class Value>
void write_member(nlohmann::json& json, const char* name, const Value& value, const Value& fallback) {
    if (!is_left_out(value, fallback)) json[name] = value;
}

inline void to_json(nlohmann::json& json, const Line& value) { json = {value.file, value.line}; }
inline void from_json(const nlohmann::json& json, Line& value) {
    value = {json.at(0).get<std::uint32_t>(), json.at(1).get<std::uint32_t>()};
}

inline void to_json(nlohmann::json& json, const Run& value) {
    json = {value.start, value.size};
    if (value.count != 1) json.insert(json.end(), {value.stride, value.count});
}
inline void from_json(const nlohmann::json& json, Run& value) {
    value = {json.at(0), json.at(1)};
    if (json.size() > 2) value = {value.start, value.size, json.at(2), json.at(3)};
}

std::string hexadecimal(const Bytes& bytes);
// False if the text is anything else.
bool read_hexadecimal(std::string_view text, Bytes& bytes);
void to_json(nlohmann::json& json, const Bytes& bytes);
void from_json(const nlohmann::json& json, Bytes& bytes);

STRUCTLAB_ENUM_SCHEMA(TypeKind, unknown, signed_integer, unsigned_integer, character, boolean, real, enumeration,
                      pointer, reference, function, array, record, overlay)
STRUCTLAB_ENUM_SCHEMA(FieldKind, member, base, vtable)
STRUCTLAB_ENUM_SCHEMA(StepKind, start, statement, call, kernel, transfer, main_returns, end)
STRUCTLAB_ENUM_SCHEMA(Storage, stack, host_global, host_heap, pinned, managed, device_global, device_variable, constant,
                      device_heap, argument, shared, local)
STRUCTLAB_ENUM_SCHEMA(Writer, initial, statement, nearby_statement, call, copy, fill, kernel, glimpse)
STRUCTLAB_ENUM_SCHEMA(Direction, host_to_host, host_to_device, device_to_host, device_to_device, inferred, none)
STRUCTLAB_ENUM_SCHEMA(FaultKind, unmapped, out_of_bounds, freed, misaligned, read_only, undefined_use, bad_call,
                      bad_free, assertion, trap, stack_overflow, deadlock, output_lost, walked_off, ended_variable,
                      others_variable, undefined_copy, no_texture, texture_by_index, texture_by_place, texture_as_real,
                      texture_as_integer, no_grid_barrier)
STRUCTLAB_ENUM_SCHEMA(CallKind, other, launch, allocation, release, copy, fill, registration, wait, last_error,
                      event_time)
STRUCTLAB_ENUM_SCHEMA(LaunchProblem, none, empty_grid, empty_block, too_many_threads, block_too_deep, grid_too_large,
                      too_much_shared_memory, not_all_resident)
STRUCTLAB_ENUM_SCHEMA(Arithmetic, other, division, square_root, logarithm)
STRUCTLAB_ENUM_SCHEMA(Completion, as_waited_for, at_once_in_practice)
STRUCTLAB_ENUM_SCHEMA(AccessKind, read, write, atomic)
STRUCTLAB_ENUM_SCHEMA(Distance, lanes, warps, blocks)
STRUCTLAB_ENUM_SCHEMA(Sequence, unknown, earlier_first, later_first)
STRUCTLAB_ENUM_SCHEMA(EndKind, exited, signal, limit, unsupported, rejected)
STRUCTLAB_ENUM_SCHEMA(BuildStatus, built, compile_error, unsupported, limit)

STRUCTLAB_SCHEMA(Thread, block, thread)
STRUCTLAB_SCHEMA(Declaration, name, type, declared)
STRUCTLAB_SCHEMA(Unordered, stream, after)
STRUCTLAB_SCHEMA(EventWait, at, after, recorded_at, recorded_in)
STRUCTLAB_SCHEMA(Field, name, kind, type, offset, bit_offset, bit_count, declared)
STRUCTLAB_SCHEMA(Enumerator, name, value)
STRUCTLAB_SCHEMA(Type, kind, name, size, target, count, fields, static_members, enumerators, declared, on_device)
STRUCTLAB_SCHEMA(Step, kind, at, callers, function, issued, summarised)
STRUCTLAB_SCHEMA(TypeDefinition, id, type)
STRUCTLAB_SCHEMA(Birth, id, storage, address, size, name, type, at, origin, frame, is_parameter, by_library, stand_in,
                 device_type, pitch, row_bytes, owner, is_dynamic, is_unrecorded)
STRUCTLAB_SCHEMA(Death, id, by, at)
STRUCTLAB_SCHEMA(Store, object, offset, size, bytes, writer, source, at, stride, piece, is_summary)
STRUCTLAB_SCHEMA(Contents, object, offset, bytes, unwritten)
STRUCTLAB_SCHEMA(Call, name, status, inherited, reason, target, source, size, source_size, symbol, direction,
                 is_pitched, stream, is_non_blocking, unordered, waits, completion, kind, problem, fill_value)
STRUCTLAB_SCHEMA(Transfer, target, source, size, unwritten)
STRUCTLAB_SCHEMA(Launch, kernel, declared, grid, block, shared_bytes, arguments, host_types)
STRUCTLAB_SCHEMA(Touch, object, by_host, is_write, is_strong, after_fence, low, high, runs, is_summary, at, unordered)
STRUCTLAB_SCHEMA(Hop, holder, value)
STRUCTLAB_SCHEMA(Fault, kind, by_host, fatal, is_write, address, highest, size, count, object, at, block, thread,
                 pointer, walk, detail, status, computed_at, owner, during, used_in)
STRUCTLAB_SCHEMA(RacingAccess, at, kind, by, has_block_scope)
STRUCTLAB_SCHEMA(Race, object, offset, size, earlier, later, distance, sequence, repeats, in_one_store, same_value,
                 signalled_at)
STRUCTLAB_SCHEMA(RacesUnchecked, budget)
STRUCTLAB_SCHEMA(Divergence, barrier, waiting, passing, branch, other_barrier, ends_at_once)
STRUCTLAB_SCHEMA(Overlay, object, offset, first, second, first_written, second_written, read)
STRUCTLAB_SCHEMA(Indexing, address, index, element_size, is_write, at, formed_at, by)
STRUCTLAB_SCHEMA(HostRead, object, low, high, runs, is_summary, at)
STRUCTLAB_SCHEMA(NonFinite, is_nan, operation, at, by)
STRUCTLAB_SCHEMA(Change, name, from, to)
STRUCTLAB_SCHEMA(TimeSpent, total, in_kernels, latest, launches, cores, blocks, blocks_done, most_work_of_one_done,
                 work_of_running, running, repeats, watched, changes, is_still)
STRUCTLAB_SCHEMA(End, kind, detail, at, option, time)
STRUCTLAB_SCHEMA(DetailEnds, limit)
STRUCTLAB_SCHEMA(AddressMap, device, device_code, device_stack, host_code, host_stack)
STRUCTLAB_SCHEMA(Gpu, name, reads_host_memory, problem)
STRUCTLAB_SCHEMA(Source, name, text, is_given)
STRUCTLAB_SCHEMA(Diagnostic, is_error, number, message, at, related)
STRUCTLAB_SCHEMA(Header, sources, build, diagnostics, compiler_output, device, exit_code, standard_output,
                 standard_error, virtual_run)

// In the order of Event's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Event>> event_names{
    "step",       "type",    "birth",    "death",       "store",       "call",    "transfer", "launch",
    "touch",      "fault",   "end",      "detail_ends", "address_map", "gpu",     "race",     "races_unchecked",
    "divergence", "overlay", "indexing", "host_read",   "non_finite",  "contents"};

}  // namespace structlab::trace
