#include "trace/settings.h"

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace structlab::trace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, seconds, memory_mebibytes, output_mebibytes, trace_mebibytes, steps_per_line,
                                   array_mebibytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, events_path, files_path, progress_path, limits, line_buffered,
                                   may_start_threads, real_runtime, counts_path, skips_kernels, traffic_path,
                                   journal_path, keeping, kept_launch)

FileTable::FileTable(const std::string& path) {
    if (std::ifstream file(path, std::ios::binary); file) nlohmann::json::from_cbor(file).get_to(sources_);
}

// Some of the compilers' parts take `..` out of a name, and others leave it.
void FileTable::add(const std::string& name, std::uint32_t source) {
    sources_[name] = source;
    sources_.emplace(std::filesystem::path(name).lexically_normal(), source);
}

std::optional<std::uint32_t> FileTable::find(const std::string& name) const {
    auto found = sources_.find(name);
    if (found == sources_.end()) found = sources_.find(std::filesystem::path(name).lexically_normal());
    return found != sources_.end() ? std::optional(found->second) : std::nullopt;
}

std::string FileTable::encode() const {
    std::string bytes;
    nlohmann::json::to_cbor(sources_, bytes);
    return bytes;
}

std::string encode(const Settings& settings) {
    return nlohmann::json(settings).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

Settings decode_settings(const std::string& text) { return nlohmann::json::parse(text).get<Settings>(); }

}  // namespace structlab::trace
