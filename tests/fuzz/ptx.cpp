// libFuzzer entry point: the PTX parser and the fat binary reader either succeed or throw ParseError.
#include "ptx/fat_binary.h"
#include "ptx/module.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace ptx = structlab::ptx;
    try {
        const std::string_view text(reinterpret_cast<const char*>(data), size);
        ptx::parse(text.starts_with("P\xED") ? ptx::find_text(std::as_bytes(std::span(data, size))) : text);
    } catch (const ptx::ParseError&) {
        return 0;
    }
    return 0;
}
