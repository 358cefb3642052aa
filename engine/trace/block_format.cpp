#include "trace/block_format.h"

#include <cstring>
#include <istream>
#include <ostream>

#include "trace/schema.h"

namespace structlab::trace {

STRUCTLAB_ENUM_SCHEMA(ThreadMoment::Kind, read, write, arrival, stop)
STRUCTLAB_ENUM_SCHEMA(BlockEnd, finished, goes_on, stopped, not_reached, not_kept)
STRUCTLAB_SCHEMA(CodeScope, parent, function, called_at)
STRUCTLAB_SCHEMA(Local, name, type, declared, scope, is_parameter, is_in_stack, stack_offset)
STRUCTLAB_SCHEMA(Area, name, type, declared, storage, address, size, is_freed, first_page, page_count)
STRUCTLAB_SCHEMA(ThreadMoment, kind, by, at, address, meets_next)
STRUCTLAB_SCHEMA(Quoted, local, offset, bits)
STRUCTLAB_SCHEMA(Sighting, moment, step, index)
STRUCTLAB_SCHEMA(BlockWish, launch, block, first_step, moments, only_warp, watched_address, watched_size, step_bytes,
                 area_bytes)
STRUCTLAB_SCHEMA(BlockRecord, launch, block, first_step, end, types, scopes, locals, areas, sightings)

namespace {

template <class Row>
constexpr bool is_packed_in(std::size_t size) {
    return std::has_unique_object_representations_v<Row> && sizeof(Row) == size;
}
static_assert(is_packed_in<Activation>(24) && is_packed_in<WarpStep>(28) && is_packed_in<Assignment>(32) &&
              is_packed_in<MemoryAccess>(32) && is_packed_in<Page>(16));

void for_each_table(auto& record, auto visit) {
    visit("activations", record.activations);
    visit("steps", record.steps);
    visit("assignments", record.assignments);
    visit("accesses", record.accesses);
    visit("pages", record.pages);
    visit("data", record.data);
}

}  // namespace

nlohmann::json json_of(const BlockRecord& record) {
    nlohmann::json json = record;
    for_each_table(record, [&](const char* name, const auto& rows) {
        const auto* start = reinterpret_cast<const std::uint8_t*>(rows.data());
        json[name] = Bytes{{start, start + std::span(rows).size_bytes()}};
    });
    return json;
}

BlockRecord block_from(const nlohmann::json& json) {
    auto record = json.get<BlockRecord>();
    for_each_table(record, [&]<class Row>(const char* name, std::vector<Row>& rows) {
        const auto bytes = json.at(name).get<Bytes>();
        rows.resize(bytes.values.size() / sizeof(Row));
        if (!rows.empty()) std::memcpy(rows.data(), bytes.values.data(), std::span(rows).size_bytes());
    });
    return record;
}

void send(const BlockRecord& record, std::ostream& output) {
    nlohmann::json json = record;
    for_each_table(record, [&](const char* name, const auto& rows) { json[name] = rows.size(); });
    output << json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    for_each_table(record, [&](const char* /*name*/, const auto& rows) {
        output.write(reinterpret_cast<const char*>(rows.data()), std::span(rows).size_bytes());
    });
}

BlockRecord receive_block(std::istream& input) {
    std::string line;
    std::getline(input, line);
    const nlohmann::json json = nlohmann::json::parse(line);
    auto record = json.get<BlockRecord>();
    for_each_table(record, [&](const char* name, auto& rows) {
        rows.resize(json.at(name).get<std::size_t>());
        input.read(reinterpret_cast<char*>(rows.data()), std::span(rows).size_bytes());
    });
    if (!input) throw FormatError("the record of a block is cut off");
    return record;
}

std::string encode(const std::vector<BlockWish>& wishes) { return nlohmann::json(wishes).dump(); }

std::vector<BlockWish> decode_wishes(const std::string& text) {
    return nlohmann::json::parse(text).get<std::vector<BlockWish>>();
}

}  // namespace structlab::trace
