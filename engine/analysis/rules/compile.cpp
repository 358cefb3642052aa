// The compiler's messages. Those about structs and the two memories are explained; other errors are passed on.
#include <regex>

#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

struct Explanation {
    const char* pattern;  // $1 in the texts below is its first group
    const char* code;
    const char* lesson;
    const char* message;
    const char* meaning;
    const char* fix;
};

constexpr auto explanations = std::to_array<Explanation>({
    {"dynamic initialization is not supported for an? (?:function-scope static )?(\\w+)", "dynamic-initialisation",
     "constant-constructor", "A $1 variable cannot run a constructor",
     "declares a variable whose type needs code to run before it has a value. The device's variables are laid down as "
     "bytes when the program loads, and nothing runs for them. Marking the constructor __host__ __device__ does not "
     "change that.",
     "Make the constructor constexpr or remove it; if only some members have default values, write the variable as "
     "name{}. Then set the values with cudaMemcpyToSymbol."},
    {"identifier \"(\\w+(?:<.*>)? ?::[^\"]+)\" is undefined in device code", "static-member-in-kernel", "static-member",
     "$1 is a static member, which exists only in host memory",
     "uses it in device code. A static member is a global variable with a class's name: it is no part of any object, "
     "so no copy or launch brings it along.",
     "Make it an ordinary member, pass its value as an argument, or make it static constexpr if it never changes."},
    {"identifier \"([^\"]+)\" is undefined in device code", "host-variable-in-kernel", "static-member",
     "$1 is a host variable, which device code cannot see",
     "uses it in device code, but it exists only in host memory.",
     "Pass its value as an argument, or declare it __constant__ or __device__ and set it with cudaMemcpyToSymbol."},
    {"a host (?:variable|member) \"([^\"]+)\" cannot be directly", "host-variable-in-kernel", "static-member",
     "$1 is a host variable, which device code cannot see",
     "uses it in device code, but it exists only in host memory.",
     "Pass its value as an argument, or declare it __constant__ or __device__ and set it with cudaMemcpyToSymbol."},
    {"a __(?:device|constant|shared)__ variable \"([^\"]+)\" cannot be directly", "device-variable-on-host",
     "device-variable-on-host", "The host uses $1, but reaches only its own stand-in for the device's variable",
     "names it in host code.", "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol."},
    {"no instance of overloaded function \"(cudaMemcpy\\w+Symbol\\w*)\"", "invalid-symbol", "symbol-not-address",
     "$1 takes the device variable by name, and the host's data by address", "passes something else.",
     "Put & before the host's struct, and leave it off the symbol."},
    {"calling a (?:constexpr )?__host__ "
     "function\\(\"((?:std|__gnu_cxx)::[^\"(]*(?:string|vector|map|list|ptr|allocator)[^\"(]*)",
     "host-member-in-kernel", "std-containers",
     "Device code needs a function of a standard container, and those exist only on the host",
     "uses, copies or destroys such a container in device code.",
     "Keep the container on the host. Give the kernel a plain struct with a device pointer and a count, or a "
     "fixed-size array."},
    {"calling a (?:constexpr )?__host__ function\\(\"([^\"(]+)::~", "host-function-called-in-kernel",
     "destructor-by-value", "Device code makes a copy of a whole $1, and would have to run its destructor",
     "copies it: as an argument, a local variable, or a lambda's *this.",
     "Do not copy an owner to the device. Hand over only the members that are needed, or a plain view of them."},
    {"undefined reference to `main'", "compile-error", "", "This file has no main function", "",
     "If it is an exercise, judge it with `structlab check`, which supplies one."},
    {"calling a (?:constexpr )?__host__ function\\(\"([^\"(]+)", "host-function-called-in-kernel", "",
     "Device code calls $1, which is compiled only for the host", "makes the call.",
     "Mark the function __host__ __device__, or do that work on the host."},
    {"[Ff]ormal parameter space overflowed \\((\\d+) bytes", "arguments-too-large", "pass-by-value",
     "The kernel's arguments take $1 bytes, and a launch can carry 32764", "declares the kernel.",
     "Copy the large struct to device memory, and pass a pointer to it."},
    {"too much global constant data \\((\\w+) bytes", "constant-memory-full", "constant-pointers",
     "The __constant__ variables take $1 bytes, and constant memory has 65536",
     "declares the variable that no longer fits.", "Keep large tables in __device__ or cudaMalloc memory."},
    {"memory qualifier on data member is not allowed", "qualifier-on-member", "static-member",
     "A member cannot be __device__, __constant__ or __shared__",
     "declares one. Where memory lives is decided for a whole variable, never for a member.",
     "Declare the whole variable in that memory, or keep this one outside the class."},
});

void add(Inquiry& inquiry, const trace::Diagnostic& diagnostic, bool has_failed) {
    const std::string text = diagnostic.message.substr(0, 1000);
    std::smatch match;
    const auto* known = std::ranges::find_if(explanations, [&](const Explanation& entry) {
        return std::regex_search(text, match, std::regex(entry.pattern));
    });
    const bool is_known = known != explanations.end();
    // A program that runs shows for itself whether a warning matters, and the finding is then more exact.
    if (!diagnostic.is_error && !has_failed && is_known && std::string_view(known->code) == "device-variable-on-host")
        return;
    if (!diagnostic.is_error && !diagnostic.at) return;
    Finding& finding =
        inquiry.add(diagnostic.is_error ? "compile-error" : "compile-warning", Timed<int>{}, diagnostic.at);
    finding.severity = diagnostic.is_error ? Severity::error : Severity::note;
    finding.message = diagnostic.message;
    const std::string quote = fmt::format("makes the compiler say: {}", diagnostic.message);
    if (is_known) {
        finding.code = known->code;
        finding.severity = diagnostic.is_error ? Severity::error : Severity::warning;
        finding.lesson = known->lesson;
        finding.message = match.format(known->message);
        finding.fix = known->fix;
        if (match.size() > 1 && finding.code.ends_with("-in-kernel")) finding.path = match[1];
        if (*known->meaning != '\0') {
            inquiry.tell(finding, diagnostic.at, 0, known->meaning);
            inquiry.tell(finding, diagnostic.at, 0, quote);
        }
    }
    for (const Line related : diagnostic.related) {
        if (related != diagnostic.at && finding.story.size() < 4)
            inquiry.tell(finding, related, 0, "led the compiler there.");
    }
}

}  // namespace

void find_compile_problems(Inquiry& inquiry) {
    const trace::Trace& trace = inquiry.model.trace;
    if (trace.build == trace::BuildStatus::unsupported || trace.build == trace::BuildStatus::limit) {
        const bool is_limit = trace.build == trace::BuildStatus::limit;
        for (const trace::Diagnostic& diagnostic : trace.diagnostics) {
            Finding& finding = inquiry.add(is_limit ? "limit" : "unsupported", Timed<int>{}, diagnostic.at);
            finding.message = is_limit ? diagnostic.message : "structlab does not support " + diagnostic.message;
            finding.fix = is_limit ? "Raise the limit if the program really is that large."
                                   : "This is no mistake in the program. It needs a full CUDA Toolkit and a real GPU.";
        }
        return;
    }
    // Errors first, so that a warning at the same line folds under its error.
    for (const bool errors : {true, false}) {
        for (const trace::Diagnostic& diagnostic : trace.diagnostics) {
            if (diagnostic.is_error == errors)
                add(inquiry, diagnostic, trace.build == trace::BuildStatus::compile_error);
        }
    }
}

}  // namespace structlab::analysis
