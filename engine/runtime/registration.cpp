// What nvcc's generated code calls before main: it hands over the device code, and names its kernels and variables.
#include <fmt/format.h>

#include "debuginfo/elf_file.h"
#include "debuginfo/type_names.h"
#include "ptx/link.h"
#include "runtime/context.h"

namespace structlab::runtime {
namespace {

Module& module_of(void** handle) { return *reinterpret_cast<Module*>(handle); }

Region* register_variable(void** handle, const void* host_variable, const char* symbol) {
    const recorder::Inside inside;
    Module& module = module_of(handle);
    Region* region = module.program->variable(symbol);
    if (region == nullptr) return nullptr;
    const Storage storage = region->storage;
    Context& gpu = context();
    if (gpu.tracked(region) == nullptr) {  // each file that uses a template's variable names it
        gpu.objects[region] = &recorder::record_variable(
            *module.debug, symbol, host_variable,
            {.storage = storage, .address = raw(region->base), .size = region->size}, region->bytes);
    }
    gpu.symbols[storage == trace::Storage::managed ? region->bytes : host_variable] = region;
    return region;
}

// What ptxas checks. Debug builds of the same program fail there.
void refuse_oversized_constants(const Module& module) {
    constexpr std::uint64_t most_constant_bytes = 64 << 10;
    std::uint64_t total = 0;
    for (const ptx::Variable& variable : module.program->module().variables) {
        total += variable.space == ptx::Space::constant ? variable.size : 0;
        if (total <= most_constant_bytes) continue;
        recorder::session().stop(
            trace::EndKind::rejected,
            fmt::format("File uses too much global constant data ({} bytes, {} max)", total, most_constant_bytes),
            module.debug->variable(variable.name).declared);
    }
}

void refuse_oversized_shared(const Kernel& kernel) {
    if (kernel.static_shared_bytes() <= default_shared_bytes) return;
    recorder::session().stop(trace::EndKind::rejected,
                             fmt::format("Kernel uses too much shared data ({} bytes, {} max)",
                                         kernel.static_shared_bytes(), default_shared_bytes),
                             kernel.module->debug->kernel(kernel.routine->source->name).declared);
}

// What ptxas or nvlink checks.
void refuse_unresolved(const Module& module) {
    for (const ptx::Unresolved& missing : ptx::unresolved_in(module.program->module())) {
        const trace::Line at = module.program->line_of(missing.used_at);
        if (!at) continue;  // a library's, which an optimised build may leave out
        recorder::session().stop(
            trace::EndKind::rejected,
            fmt::format("Device code uses '{}', which {}", debuginfo::plain_symbol_name(missing.symbol),
                        module.is_linked
                            ? "no file that was compiled with -rdc=true defines"
                            : "this file does not define. To use another file's, compile both with -rdc=true"),
            at);
    }
}

Module& load(ptx::Module code, const std::vector<ptx::LinkedUnit>& linked_from, const void* wrapper) {
    recorder::Session& session = recorder::session();
    Context& gpu = context();
    std::uint64_t routines_before = 0;
    for (const Module& earlier : gpu.modules) routines_before += earlier.program->routine_count();
    Module& module = gpu.modules.emplace_back();
    module.routines_before = routines_before;
    module.wrapper = wrapper;
    module.is_linked = !linked_from.empty();
    module.debug = std::make_unique<debuginfo::DeviceProgram>(session.types, session.classify);
    debuginfo::DeviceProgram* debug = module.debug.get();
    if (linked_from.empty()) debug->add(code.sections, code.files);
    for (const ptx::LinkedUnit& unit : linked_from) debug->add(unit.sections, unit.files, unit.renamed);
    device::DebugFacts facts{session.classify, std::bind_front(&debuginfo::DeviceProgram::library_calls, debug),
                             [debug](const std::string& function) { return debug->stack_variables(function); },
                             [debug](const std::string& symbol) { return debug->variable(symbol); },
                             debug->member_element_sizes()};
    try {
        module.program =
            std::make_unique<device::Program>(std::move(code), gpu.machine.memory, std::move(facts), routines_before);
    } catch (const std::bad_alloc&) {
        session.stop_for_memory(0);
    }
    refuse_oversized_constants(module);
    refuse_unresolved(module);
    return module;
}

// The first file to ask has them all loaded, since its constructors may launch a kernel before the others have run.
Module& linked_module_with(const void* wrapper) {
    static auto& linked_in = *new std::map<std::string, Module*>;
    const recorder::Inside inside;
    const std::string file = debuginfo::ElfFile::holding(wrapper);
    Module*& module = linked_in[file];
    if (module == nullptr) {
        ptx::Linked linked = ptx::link(recorder::read_relocatable_modules(file));
        module = &load(std::move(linked.module), linked.units, wrapper);
    }
    return *module;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the runtime's names
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    recorder::session();
    const recorder::Inside inside;
    return reinterpret_cast<void**>(&load(recorder::read_module(wrapper), {}, wrapper));
}

// nvcc ends this name with one for the file, which the toolchain takes off.
void __cudaRegisterLinkedBinary(void (*register_names)(void**), void* wrapper) {
    recorder::session();
    register_names(reinterpret_cast<void**>(&linked_module_with(wrapper)));
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}
char __cudaInitModule(void** /*handle*/) { return 1; }

void __cudaRegisterFunction(void** handle, const char* host_function, char* /*device_function*/, const char* symbol) {
    const recorder::Inside inside;
    recorder::hide_launch_stub(host_function);
    Module& module = module_of(handle);
    if (const device::Routine* routine = module.program->routine(symbol)) {
        refuse_oversized_shared(context().kernels[host_function] = {&module, routine, {}, {}});
    }
}

void __cudaRegisterVar(void** handle, char* stand_in, char* /*device_address*/, const char* symbol) {
    register_variable(handle, stand_in, symbol);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/, const char* symbol) {
    if (const Region* region = register_variable(handle, static_cast<void*>(host_pointer), symbol))
        *host_pointer = region->bytes;
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::runtime
