#include "toolchain/sandbox.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace structlab::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr std::array names{"bubblewrap", "landlock", "none"};

fs::path helper() { return program_folder() / "structlab-sandbox"; }

fs::path folder_of_our_libraries() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&fmt::report_error), &library);
    return fs::absolute(library.dli_fname).lexically_normal().parent_path();
}

// Never a whole prefix: its share/ folder may hold the course, with the solutions.
std::set<fs::path> system_paths() {
    std::set<fs::path> paths{"/etc/ld.so.cache", "/etc/alternatives", helper(), runtime_folder(false),
                             folder_of_our_libraries()};
    std::set<fs::path> prefixes{"/", "/usr"};
    for (const fs::path& compiler : {nvcc(), host_compiler()}) {
        std::error_code ignored;
        prefixes.insert(compiler.parent_path().parent_path());
        prefixes.insert(fs::weakly_canonical(compiler, ignored).parent_path().parent_path());
    }
    for (const fs::path& prefix : prefixes) {
        for (const char* part :
             {"bin", "lib", "lib64", "libexec", "include", "nvvm", "targets", "x86_64-conda-linux-gnu"})
            paths.insert(prefix / part);
    }
    std::erase_if(paths, [](const fs::path& path) { return access(path.c_str(), F_OK) != 0; });
    return paths;
}

}  // namespace

const char* name_of(Sandbox sandbox) { return names[static_cast<std::size_t>(sandbox)]; }

Sandbox sandbox_named(const std::string& name) {
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) throw Error("there is no sandbox '" + name + "'");
    return static_cast<Sandbox>(found - names.begin());
}

std::string problem_with(Sandbox sandbox) {
    try {
        const Finished finished =
            run_command({.arguments = {"/bin/true"}, .folder = "/", .confinement = Confinement{.sandbox = sandbox}});
        return finished.exit_code == 0 ? "" : fmt::format("a trial ended with status {}", finished.exit_code);
    } catch (const Error& error) {
        return error.what();
    }
}

Sandbox choose_sandbox(const std::string& wanted) {
    std::string problems;
    for (const Sandbox sandbox :
         wanted == "auto" ? std::vector{Sandbox::bubblewrap, Sandbox::landlock} : std::vector{sandbox_named(wanted)}) {
        const std::string problem = problem_with(sandbox);
        if (problem.empty()) return sandbox;
        problems += fmt::format("\n  {}: {}", name_of(sandbox), problem);
    }
    throw Error("no sandbox works here, so no student's code was compiled or run." + problems +
                "\n`structlab doctor` says how to mend this. On a machine that you can throw away, --sandbox none goes "
                "on without one.");
}

bool is_always_readable(const fs::path& path) {
    const std::string inner = fs::weakly_canonical(path) / "";
    return std::ranges::any_of(
        system_paths(), [&](const fs::path& outer) { return inner.starts_with((fs::canonical(outer) / "").string()); });
}

std::vector<std::string> confined_arguments(const Confinement& confinement, const fs::path& folder,
                                            const std::vector<std::string>& arguments) {
    std::set<fs::path> readable = system_paths();
    readable.insert(confinement.readable.begin(), confinement.readable.end());
    std::vector<std::string> words;
    const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
    if (confinement.sandbox == Sandbox::bubblewrap) {
        // As user 0 inside, the program would lose ADDR_NO_RANDOMIZE.
        add({bubblewrap(), "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--die-with-parent",
             "--proc", "/proc", "--dev-bind", "/dev/null", "/dev/null"});
        for (const fs::path& path : readable) add({"--ro-bind", path, path});
        for (const fs::path& path : confinement.writable) add({"--bind", path, path});
        add({"--remount-ro", "/proc", "--remount-ro", "/", "--chdir", folder, "--"});
    }
    add({helper(), name_of(confinement.sandbox), confinement.is_compiler ? "compiler" : "program",
         std::to_string(confinement.processor_seconds),
         // A compiler that is refused memory blames the source. The watcher stops it first, and names the limit.
         std::to_string(confinement.memory_mebibytes * (confinement.is_compiler ? 2 : 1)),
         std::to_string(confinement.file_mebibytes)});
    for (const fs::path& path : readable) add({"-r", path});
    for (const fs::path& path : confinement.writable) add({"-w", path});
    add({"--"});
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

bool is_sandbox_failure(const std::string& errors) {
    return errors.starts_with("bwrap: ") || errors.starts_with("structlab-sandbox: ");
}

}  // namespace structlab::toolchain
