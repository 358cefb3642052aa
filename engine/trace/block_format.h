// Block records in a trace file, and on their way from a replay.
#pragma once

#include <iosfwd>
#include <nlohmann/json_fwd.hpp>

#include "trace/block_record.h"

namespace structlab::trace {

// With its tables in hexadecimal.
nlohmann::json json_of(const BlockRecord& record);
BlockRecord block_from(const nlohmann::json& json);

// Between two of our own programs, with the tables as they are.
void send(const BlockRecord& record, std::ostream& output);
BlockRecord receive_block(std::istream& input);
std::string encode(const std::vector<BlockWish>& wishes);
std::vector<BlockWish> decode_wishes(const std::string& text);

}  // namespace structlab::trace
