#include "replay/locals.h"

#include <ranges>
#include <utility>

#include "device/access.h"
#include "device/taint.h"

namespace structlab::replay {
namespace {

using device::Bank;
using device::for_each_lane;
using device::LaneMask;
using device::Op;
using device::Role;
using device::Slot;
using device::warp_size;

std::size_t row_of(Slot slot) { return slot.offset / device::row_bytes; }

std::uint64_t bits_in(const device::Frame& frame, Slot slot, unsigned lane) {
    const auto* start = reinterpret_cast<const std::byte*>(frame.rows.data()) + slot.offset;
    std::uint64_t bits = 0;
    std::memcpy(&bits, start + lane * slot.width, slot.width != 0 ? slot.width : sizeof(LaneMask));
    return slot.width != 0 ? bits : bits >> lane & 1;
}

LaneMask unset_in(const Locals::Call& call, Slot slot) {
    return slot.bank == Bank::frame ? ~call.set[row_of(slot)] | device::taint_of(*call.frame, slot).lanes : 0;
}

Locals::Parts sources_of(const Locals::Call& call, Slot slot) {
    return slot.bank == Bank::frame ? call.sources[row_of(slot)] : Locals::Parts{};
}

}  // namespace

Locals::Call* Locals::call_around(const device::Frame* frame) {
    for (; frame != nullptr; frame = frame->caller) {
        const auto found = calls_.find(frame);
        if (found != calls_.end() && found->second.serial == frame->serial) return &found->second;
    }
    return nullptr;
}

Locals::Call& Locals::enter(device::Warp& warp) {
    const device::Frame& frame = *warp.frame;
    Call& call = calls_[&frame];
    if (call.serial == frame.serial) return call;
    auto function = functions_.find(frame.routine);
    if (function == functions_.end())
        function = functions_.emplace(frame.routine, Function{{*frame.routine, debug_, draft_}}).first;
    trace::Activation activation{.stack_address = device::ranges::local.start + frame.stack_start};
    if (const Call* caller = call_around(frame.caller); caller != nullptr && frame.users_call != nullptr) {
        activation.caller = caller->activation;
        activation.callers_scope = caller->function->chart.points[frame.users_call->instruction].scope;
        activation.called_at = frame.users_call->at;
    }
    call = {&frame,
            frame.serial,
            &function->second,
            static_cast<std::uint32_t>(draft_.activations.size()),
            std::vector<LaneMask>(frame.rows.size()),
            std::vector<Parts>(frame.rows.size())};
    draft_.activations.push_back(activation);
    take_parameters(warp, call);
    return call;
}

void Locals::take_parameters(device::Warp& warp, Call& call) {
    const device::Frame& frame = *call.frame;
    const device::Routine& routine = *frame.routine;
    call.set[row_of(routine.stack_base)] = device::all_lanes;
    for (const device::Home& home : routine.parameters) {
        if (!home.in_stack) call.set[row_of(home.slot)] = device::all_lanes;
    }
    for (const auto& [position, local] : call.function->chart.parameter_locals) {
        const device::Home& home = routine.parameters[position];
        if (!routine.source->is_kernel && !home.in_stack) {
            move(call, {local, home.slot}, frame.lanes);
            continue;
        }
        const device::Region* argument = routine.source->is_kernel ? warp.grid->launch.arguments[position] : nullptr;
        const auto size = std::min<std::uint32_t>(size_of(local), argument != nullptr ? argument->size : home.size);
        std::vector<std::byte> values(std::size_t{size} * warp_size);
        for (std::size_t at = 0; at < values.size(); ++at) {
            values[at] = argument != nullptr
                             ? argument->bytes[at % size]
                             : warp.stack_byte(frame.stack_start + home.stack_offset + at % size, at / size);
        }
        assign(call, {local, 0, size}, frame.lanes, 0, values);
    }
}

void Locals::assign(const Call& call, Part part, LaneMask lanes, LaneMask unset, std::span<const std::byte> values) {
    const trace::Assignment made{draft_.latest_step(), call.activation,    part.local, part.offset, part.size, lanes,
                                 unset & lanes,        draft_.keep(values)};
    // Unoptimised code moves a variable from register to register.
    for (trace::Assignment& earlier : draft_.assignments | std::views::reverse | std::views::take(4)) {
        if (earlier.step != made.step || earlier.activation != made.activation || earlier.local != made.local) continue;
        if (earlier.offset != made.offset || earlier.size != made.size || earlier.lanes != lanes) break;
        earlier = made;
        return;
    }
    draft_.assignments.push_back(made);
}

Locals::Parts Locals::note_part(Call& call, Part part, const Parts& made_from) {
    std::vector<Part>& parts = call.function->parts;
    const auto number = static_cast<std::size_t>(std::ranges::find(parts, part) - parts.begin());
    if (number == made_from.size()) return {};
    if (number == parts.size()) parts.push_back(part);
    call.made_from[number] |= made_from;
    return Parts().set(number);
}

void Locals::move(Call& call, const Chart::Move& move, LaneMask lanes) {
    const Part part{move.local, 0, size_of(move.local)};
    if (part.size == 0 || part.size > sizeof(std::uint64_t)) return;
    std::array<std::byte, warp_size * sizeof(std::uint64_t)> values{};
    const LaneMask unset = move.from ? unset_in(call, *move.from) : 0;
    for_each_lane(lanes & ~unset, [&](unsigned lane) {
        const std::uint64_t bits = move.from ? bits_in(*call.frame, *move.from, lane) : move.constant;
        std::memcpy(&values[lane * part.size], &bits, part.size);
    });
    assign(call, part, lanes, unset, std::span(values).first(part.size * warp_size));
    if (move.from) call.sources[row_of(*move.from)] = note_part(call, part, sources_of(call, *move.from));
}

void Locals::arrive(Call& call, const Op& op, LaneMask lanes) {
    // Lanes get these ops' results only once the others have come.
    const Op* before = &op != call.frame->routine->ops.data() ? &op - 1 : nullptr;
    if (before != nullptr && (before->flow == device::Flow::collective || before->flow == device::Flow::barrier))
        return leave(call, *before, lanes);
    for (const Chart::Move& each : call.function->chart.points[op.instruction].moves) move(call, each, lanes);
}

void Locals::leave(Call& call, const Op& op, LaneMask lanes) {
    const Chart& chart = call.function->chart;
    for (const Slot output : std::span(op.outputs).first(op.output_count)) {
        const auto tenants = chart.tenants.find(output.offset);
        if (tenants == chart.tenants.end()) continue;
        for (const Chart::Tenancy& tenancy : tenants->second) {
            // A stretch ends with the instruction that puts something else there.
            if (op.instruction >= tenancy.first && op.instruction + 1 < tenancy.end)
                move(call, {tenancy.local, output}, lanes);
        }
    }
    for (std::uint32_t next = op.instruction + 1; next <= std::max(op.instruction + 1, (&op + 1)->instruction);
         ++next) {
        for (const Chart::Move& each : chart.points[next].moves) move(call, each, lanes);
    }
}

std::optional<Locals::Part> Locals::part_in_stack(const Call& call, std::uint64_t address, std::uint32_t size) const {
    for (const std::uint32_t local : call.function->chart.stack_locals) {
        const std::uint64_t offset =
            address - device::ranges::local.start - call.frame->stack_start - draft_.locals[local].stack_offset;
        if (offset < size_of(local))
            return Part{local, static_cast<std::uint32_t>(offset),
                        std::min<std::uint32_t>(size, size_of(local) - offset)};
    }
    return std::nullopt;
}

void Locals::store_in_stack(device::Warp& warp, const Op& op, LaneMask lanes) {
    const Call* storing = call_around(warp.frame);
    const bool is_users = storing != nullptr && storing->frame == warp.frame;
    LaneMask unset = warp.tainted ? device::stored_taint(warp, op).lanes : 0;
    if (is_users) unset |= unset_in(*storing, op.inputs[1]);
    while (lanes != 0) {
        const std::uint64_t base = warp.get(op.inputs[0], device::first_lane(lanes));
        LaneMask alike = 0;
        for_each_lane(lanes, [&](unsigned lane) { alike |= warp.get(op.inputs[0], lane) == base ? 1U << lane : 0; });
        lanes &= ~alike;
        for (Call* call = call_around(warp.frame); call != nullptr; call = call_around(call->frame->caller)) {
            const std::optional<Part> part = part_in_stack(*call, base + op.offset, device::access_size(op));
            if (!part) continue;
            std::array<std::byte, warp_size * device::widest_access> values{};
            for_each_lane(alike, [&](unsigned lane) {
                std::memcpy(&values[lane * part->size], device::stored_bytes(warp, op, lane).data(), part->size);
            });
            assign(*call, *part, alike, unset, std::span(values).first(part->size * warp_size));
            if (call->frame == warp.frame) note_part(*call, *part, sources_of(*call, op.inputs[1]));
        }
    }
}

void Locals::trace_sources(device::Warp& warp, Call& call, const Op& op, LaneMask lanes) {
    Parts sources;
    for (const Slot input : std::span(op.inputs).first(op.input_count)) sources |= sources_of(call, input);
    const auto write = [&](Slot slot, LaneMask unset) {
        call.sources[row_of(slot)] = sources;
        call.set[row_of(slot)] = (call.set[row_of(slot)] & ~lanes) | (lanes & ~unset);
    };
    if (op.flow == device::Flow::call) {
        const device::Call& made = call.frame->routine->calls[op.entry];
        for (const device::Home& argument : made.arguments) sources |= sources_of(call, argument.slot);
        for (const device::Home& result : made.results) {
            if (!result.in_stack) write(result.slot, 0);
        }
    } else if (op.role == Role::loads && device::is_load_or_store(op)) {
        const std::uint64_t address = warp.get(op.inputs[0], device::first_lane(lanes)) + op.offset;
        std::optional<Part> part = part_in_stack(call, address, op.type.bytes);
        for (const auto& [position, local] : call.function->chart.parameter_locals) {
            if (op.inputs[0].same_place(call.frame->routine->parameters[position].slot))
                part = Part{local, static_cast<std::uint32_t>(op.offset), op.type.bytes};
        }
        if (part) sources |= note_part(call, *part, {});
    }
    for (const Slot output : std::span(op.outputs).first(op.output_count))
        write(output, op.role == Role::copies ? unset_in(call, op.inputs[0]) : 0);
}

std::vector<trace::Quoted> Locals::index_of(const device::Warp& warp, const Op& op, unsigned lane) {
    Call* call = call_around(warp.frame);
    if (call == nullptr) return {};
    Parts nearest = sources_of(*call, op.inputs[0]);
    // A library's function, such as atomicAdd, is given the address first.
    if (call->frame != warp.frame) {
        const auto& arguments = call->frame->routine->calls[warp.frame->users_call->entry].arguments;
        nearest = arguments.empty() ? Parts{} : sources_of(*call, arguments.front().slot);
    }
    std::vector<trace::Quoted> index;
    for (Parts seen; nearest.any(); nearest &= ~seen) {
        const Parts round = std::exchange(nearest, {});
        seen |= round;
        for (std::size_t number = 0; number < call->function->parts.size(); ++number) {
            if (!round[number]) continue;
            nearest |= call->made_from[number];
            const Part& part = call->function->parts[number];
            const auto latest = std::find_if(
                draft_.assignments.rbegin(), draft_.assignments.rend(), [&](const trace::Assignment& made) {
                    return made.activation == call->activation && made.local == part.local &&
                           (made.lanes >> lane & 1) != 0 && made.offset <= part.offset &&
                           part.offset + part.size <= made.offset + made.size;
                });
            if (latest == draft_.assignments.rend() || (latest->unset >> lane & 1) != 0 ||
                part.size > sizeof(std::uint64_t))
                continue;
            trace::Quoted& quoted = index.emplace_back(trace::Quoted{part.local, part.offset});
            std::memcpy(&quoted.bits, &draft_.data[latest->values + lane * latest->size + part.offset - latest->offset],
                        part.size);
        }
    }
    return index;
}

void Locals::carry_over(const trace::BlockRecord& earlier) {
    std::erase_if(calls_, [](const auto& entry) {
        return entry.second.serial != entry.first->serial || entry.first->lanes == 0;
    });
    std::map<std::uint32_t, Call*> running;
    for (auto& [frame, call] : calls_) running[call.activation] = &call;
    for (const auto& [old, call] : running) {
        trace::Activation activation = earlier.activations[old];
        activation.caller = running.contains(activation.caller) ? running.at(activation.caller)->activation : 0;
        call->activation = static_cast<std::uint32_t>(draft_.activations.size());
        draft_.activations.push_back(activation);
    }
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>, LaneMask> replaced;
    for (trace::Assignment made : earlier.assignments | std::views::reverse) {
        if (!running.contains(made.activation)) continue;
        LaneMask& later = replaced[{made.activation, made.local, made.offset, made.size}];
        if ((made.lanes & ~later) == 0) continue;
        later |= made.lanes;
        made.step = 0;
        made.activation = running.at(made.activation)->activation;
        made.values = draft_.keep(
            std::as_bytes(std::span(earlier.data).subspan(made.values, std::size_t{made.size} * warp_size)));
        draft_.assignments.push_back(made);
    }
    std::ranges::reverse(draft_.assignments);
}

}  // namespace structlab::replay
