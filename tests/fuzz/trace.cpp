// libFuzzer entry point: the trace reader throws FormatError, or gives a trace that analysis can report on.
#include <sstream>

#include "analysis/report.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace structlab;
    try {
        std::istringstream input(std::string(reinterpret_cast<const char*>(data), size));
        const analysis::Analysis run(trace::read(input));
        report_text(run, {});
    } catch (const trace::FormatError&) {
        return 0;
    }
    return 0;
}
