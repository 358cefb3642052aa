#include "replay/chart.h"

#include <algorithm>

#include "debuginfo/type_names.h"

namespace structlab::replay {

using Place = debuginfo::Whereabouts::Kind;

Chart::Chart(const device::Routine& routine, debuginfo::DeviceProgram& debug, trace::BlockRecord& record)
    : points(routine.source->instructions.size() + 1) {
    const std::vector<ptx::Instruction>& instructions = routine.source->instructions;
    bool is_prologue = true;
    for (std::size_t index = 0; index < instructions.size(); ++index) {
        is_prologue &= instructions[index].location.column == 0;
        points[index].may_begin_step = !is_prologue && instructions[index].location.line != 0;
    }
    std::vector<debuginfo::DeviceScope> scopes = debug.scopes(routine.source->name);
    if (scopes.empty()) scopes.push_back({.function = debuginfo::plain_symbol_name(routine.source->name)});
    scopes.front().code = {{}};
    const auto first = static_cast<std::uint32_t>(record.scopes.size());
    for (const debuginfo::DeviceScope& scope : scopes) {
        const auto id = static_cast<std::uint32_t>(record.scopes.size());
        record.scopes.push_back(
            {scope.parent ? first + static_cast<std::uint32_t>(*scope.parent) : 0, scope.function, scope.called_at});
        for (const debuginfo::CodeRange& code : scope.code) {
            for (std::size_t index = code.first; index < std::min<std::size_t>(code.end, points.size()); ++index)
                points[index].scope = id;
        }
        for (const debuginfo::DeviceLocal& local : scope.locals) {
            record.locals.push_back({local, id, local.is_parameter});
            for (const debuginfo::Whereabouts& where : local.places)
                place(routine, where, record.locals.size() - 1, record.locals.back());
        }
    }
    survey_stretches(routine);
}

void Chart::survey_stretches(const device::Routine& routine) {
    const std::vector<device::Op>& ops = routine.ops;
    std::vector<bool> is_entered(ops.size() + 1);
    for (std::size_t index = 0; index < ops.size(); ++index) {
        if (ops[index].flow == device::Flow::branch) is_entered[ops[index].target] = is_entered[index + 1] = true;
        if (ops[index].flow == device::Flow::leave || ops[index].flow == device::Flow::exit)
            is_entered[index + 1] = true;
    }
    for (std::size_t start = 0, end = 1; end < ops.size(); ++end) {
        if (!is_entered[end]) continue;
        const auto stretch = std::span(ops).subspan(start, end - start);
        const device::Op& last = stretch.back();
        if (last.flow == device::Flow::branch && last.target < end)
            points[stretch.front().instruction].loop_start = ops[last.target].instruction;
        // Where ways meet, the compiler moves values between registers, under whichever line it listed last.
        const bool only_moves = std::ranges::all_of(stretch, [](const device::Op& op) {
            return op.flow == device::Flow::next
                       ? op.role == device::Role::copies
                       : !op.guarded && (op.flow == device::Flow::branch || op.flow == device::Flow::leave);
        });
        for (const device::Op& op : stretch) {
            if (only_moves && start > 0 && op.at == ops[start - 1].at) points[op.instruction].may_begin_step = false;
        }
        drop_late_moves(stretch);
        start = end;
    }
}

// Now and then nvcc tells of a variable's old register after its new one. An assignment always fills a fresh register.
void Chart::drop_late_moves(std::span<const device::Op> stretch) {
    std::unordered_map<std::uint32_t, std::uint32_t> written_at;  // by slot; 0 before this stretch
    std::unordered_map<std::uint32_t, std::uint32_t> newest;      // by local
    for (const device::Op& op : stretch) {
        std::erase_if(points[op.instruction].moves, [&](const Move& move) {
            const std::uint32_t age = move.from ? written_at[move.from->offset] : op.instruction;
            return age < (newest[move.local] = std::max(newest[move.local], age));
        });
        for (const device::Slot output : std::span(op.outputs).first(op.output_count))
            written_at[output.offset] = op.instruction + 1;
    }
}

void Chart::place(const device::Routine& routine, const debuginfo::Whereabouts& where, std::uint32_t id,
                  trace::Local& local) {
    const ptx::Function& function = *routine.source;
    std::vector<Move>& moves = points[std::min<std::size_t>(where.first, points.size() - 1)].moves;
    if (where.kind == Place::constant) {
        moves.push_back({id, std::nullopt, where.value});
    } else if (where.kind == Place::in_register) {
        const auto named = function.register_named.find(where.register_name);
        if (named == function.register_named.end()) return;
        const device::Slot slot = routine.registers[named->second];
        moves.push_back({id, slot});
        tenants[slot.offset].push_back({where, id});
    } else if (where.kind == Place::in_stack) {
        local.is_in_stack = true;
        local.stack_offset = routine.variables_start + where.value;
        stack_locals.push_back(id);
    } else if (const auto found = std::ranges::find(function.parameters, where.value);
               found != function.parameters.end()) {
        parameter_locals[found - function.parameters.begin()] = id;
    }
}

}  // namespace structlab::replay
