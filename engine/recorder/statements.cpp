#include "recorder/statements.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "recorder/session.h"

namespace structlab::recorder {
namespace {

using Base = debuginfo::Variable::Base;
using trace::StepKind;
using trace::Writer;

constexpr std::size_t most_shown_frames = 96;
constexpr std::uint64_t followed_stack_bytes = 4 << 20;

std::uint64_t address_of(const debuginfo::Variable& variable, const Frame& frame) {
    if (variable.base == Base::absolute) return variable.offset;
    return (variable.base == Base::frame_pointer ? frame.frame_pointer : frame.stack_pointer) + variable.offset;
}

}  // namespace

Statements::Statements(Recorder& recorder, HostReads& reads, Spots& spots, debuginfo::HostProgram& program,
                       const trace::AddressMap& addresses, std::uint64_t steps_per_line)
    : unset_words(addresses.host_stack[1] - followed_stack_bytes, recorder.is_writing() ? followed_stack_bytes : 0),
      recorder_(recorder),
      reads_(reads),
      spots_(spots),
      program_(program),
      steps_per_line_(steps_per_line),
      summarising_(recorder.is_full()) {
    frames_.push_back({.frame_pointer = UINT64_MAX});
    spots_.gate().top = frames_.data();
    make_room_for_frames(most_shown_frames);
}

void Statements::make_room_for_frames(std::size_t count) {
    const std::size_t index = depth();
    frames_.resize(count);
    Gate& gate = spots_.gate();
    gate.top = &frames_[index];
    gate.last = &frames_.back();
    gate.kept = &frames_[variables_.size() - 1];
}

Spot& Statements::resolve(std::uint64_t code) {
    const Inside inside;
    Spot& spot = spots_.add(code);
    if (!recorder_.is_writing()) return spot;
    spot.function = program_.function_at(code - 1);
    if (const trace::Line line = program_.line_at(code - 1)) {
        spot.line = &lines_.try_emplace(line, LineState{line, steps_per_line_}).first->second;
    }
    return spot;
}

// For a call or a return. Nothing that happens later can make one in a library's code matter.
void Statements::let_pass(Spot& spot) {
    const std::optional<std::uint32_t> duties = duties_to_pass(spot);
    if (!duties) return;
    if (spot.line != nullptr) spots_.list(spot);
    spot.duties = *duties;
    spot.permit = {0, 1};
    if (spot.window == nullptr || spot.duties != 0) return;
    spot.window->is_users = spot.line != nullptr;
    spot.window->open(spot.permit);
}

std::size_t Statements::first_shown_frame() const { return depth() + 1 - std::min(depth() + 1, most_shown_frames); }

trace::Step Statements::step_here(StepKind kind) const {
    trace::Step step{.kind = kind};
    for (std::size_t index = depth() + 1, first = first_shown_frame(); index-- > first;) {
        const LineState* line = place_of(index).line;
        if (line == nullptr) continue;
        if (step.at) {
            step.callers.push_back(line->line);
        } else {
            step.at = line->line;
            if (function_of(index) != nullptr) step.function = function_of(index)->name;
        }
    }
    return step;
}

bool Statements::in_library() const {
    for (std::size_t index = depth(); index > 0 && place_of(index).line == nullptr; --index) {
        const debuginfo::Function* function = function_of(index);
        if (function != nullptr && !function->name.starts_with("cuda")) return true;
    }
    return false;
}

std::string Statements::outer_call_name(const char* name) const {
    std::string outer = name;
    for (std::size_t index = depth(); index > 0 && place_of(index).line == nullptr; --index) {
        const debuginfo::Function* function = function_of(index);
        if (function != nullptr && function->name.starts_with("cuda"))
            outer = function->name.substr(0, function->name.find('<'));
    }
    return outer;
}

void Statements::note_write(std::uint64_t address, std::uint64_t size) {
    if (writes_.empty() && dirty_.empty()) reads_.write_before_store(line(), address, size);
    catch_up_with_last_write();
    if (!writes_.empty() && writes_.back().high == address) {
        lent_until_ = writes_.back().high += size;
    } else if (writes_.empty() || writes_.back().low != address || writes_.back().high != address + size) {
        const Inside inside;
        for (Spot* spot : std::exchange(borrowers_, {})) spot->revoke();
        writes_.push_back({address, address + size});
    }
}

DirtyRange& Statements::lend_last_write(Spot& spot, Tracked* object) {
    if (std::ranges::find(borrowers_, &spot) == borrowers_.end()) {
        const Inside inside;
        borrowers_.push_back(&spot);
    }
    lent_until_ = writes_.back().high;
    lent_object_ = object;
    return writes_.back();
}

// Passes on what permits have appended to it.
void Statements::catch_up_with_last_write() {
    if (borrowers_.empty() || lent_until_ == writes_.back().high) return;
    const std::uint64_t start = std::exchange(lent_until_, writes_.back().high);
    if (lent_object_ != nullptr) return will_write(*lent_object_, start, lent_until_ - start);
    unset_words.will_write(start, lent_until_ - start);
}

void Statements::mark_dirty(Tracked& object, std::uint64_t address) {
    const Inside inside;
    object.is_as_allocated = false;
    object.dirty = {address, address};
    dirty_.push_back(&object);
}

// For a function that has some.
Statements::Variables& Statements::variables_of(std::size_t frame) {
    if (frame >= variables_.size()) {
        variables_.resize(frame + 1);
        spots_.gate().kept = &frames_[frame];
    }
    variables_[frame].resize(function_of(frame)->variables.size());
    return variables_[frame];
}

void Statements::start_variable(std::size_t frame, std::size_t index) {
    const debuginfo::Function& function = *function_of(frame);
    const debuginfo::Variable& variable = function.variables[index];
    const std::uint64_t address = address_of(variable, frames_[frame]);
    const bool is_static = variable.base == Base::absolute;
    std::unique_ptr<Tracked>& object = is_static ? static_locals_[address] : variables_of(frame)[index];
    if (object) return;
    object = std::make_unique<Tracked>();
    recorder_.start(*object,
                    {.storage = is_static ? trace::Storage::host_global : trace::Storage::stack,
                     .address = address,
                     .size = variable.size,
                     .name = variable.name,
                     .type = variable.type,
                     .at = variable.declared,
                     .origin = function.name,
                     .frame = is_static ? 0 : frames_[frame].serial,
                     .is_parameter = variable.is_parameter},
                    reinterpret_cast<const void*>(address));
    recorder_.record_changes(*object, Writer::statement, 0, trace::captured_bytes, variable.declared);
}

void Statements::start_variables(std::size_t frame, bool before_call) {
    const Spot& at = place_of(frame);
    const debuginfo::Function* function = function_of(frame);
    if (function == nullptr || at.line == nullptr) return;
    for (std::size_t index = 0; index < function->variables.size(); ++index) {
        const debuginfo::Variable& variable = function->variables[index];
        const bool in_scope = variable.in_scope(at.code - 1);
        const bool awaits_result =
            before_call && variable.declared == at.line->line && variable.size == sizeof(int) &&
            *reinterpret_cast<const std::uint8_t*>(address_of(variable, frames_[frame])) == trace::unwritten_byte;
        if (in_scope && !awaits_result && (variable.is_parameter || variable.declared <= at.line->line))
            start_variable(frame, index);
        std::unique_ptr<Tracked>& object = variables_of(frame)[index];
        if (!in_scope && object) recorder_.end_quietly(*std::exchange(object, nullptr));
    }
}

void Statements::settle(bool before_call) {
    const Inside inside;
    spots_.revoke_all();
    catch_up_with_last_write();
    borrowers_.clear();
    for (std::size_t index = first_shown_frame(); index <= depth(); ++index) start_variables(index, before_call);
    for (const DirtyRange& run : writes_) recorder_.record_write(run.low, run.high - run.low, Writer::statement);
    writes_.clear();
    for (Tracked* object : dirty_) {
        const DirtyRange dirty = std::exchange(object->dirty, {});
        const std::uint64_t low = dirty.low - object->address;
        const std::uint64_t high = std::min(dirty.high - object->address, object->live_size);
        recorder_.record_changes(*object, Writer::statement, low, high);
        const std::uint64_t unseen = std::max(low, trace::captured_bytes);
        if (high > unseen)
            recorder_.record_write(*object, {.offset = unseen, .size = high - unseen, .is_summary = dirty.has_gaps});
    }
    dirty_.clear();
    if (!summarising_) recorder_.record_unseen_stores();
    for (std::size_t index = first_shown_frame(); index < variables_.size(); ++index) {
        for (const auto& object : variables_[index]) {
            if (object) recorder_.record_changes(*object, Writer::nearby_statement);
        }
    }
}

// Statements that only set plain locals call no hook; each declaration among them gets its step here.
void Statements::pass_declarations(const Spot& next) {
    const debuginfo::Function* function = function_of(depth());
    if (function == nullptr) return;
    trace::Step step = step_here(StepKind::statement);
    step.at = {};
    for (std::size_t index = 0; index < function->variables.size(); ++index) {
        const debuginfo::Variable& variable = function->variables[index];
        if (!variable.in_scope(next.code - 1) || variable.declared >= next.line->line || variables_of(depth())[index])
            continue;
        if (std::exchange(step.at, variable.declared) != variable.declared) recorder_.open(step);
        start_variable(depth(), index);
    }
}

void Statements::move_to(const Spot& spot) {
    const Inside inside;
    settle();
    spots_.gate().at = spot.code;
    summarising_ = spot.line->steps_left == 0 || recorder_.is_full();
    spot.line->steps_left = summarising_ ? 0 : spot.line->steps_left - 1;
    if (!summarising_) pass_declarations(spot);
    resume();
}

void Statements::resume() {
    trace::Step step = step_here(StepKind::statement);
    step.summarised = summarising_;
    recorder_.open(std::move(step));
}

void Statements::enter(std::uint64_t caller, std::uint64_t code, std::uint64_t frame_pointer,
                       std::uint64_t stack_pointer) {
    while (top().frame_pointer <= frame_pointer && depth() > 0) pop_frame();  // longjmp
    if (Spot* from = spot_at(caller)) {
        arrive(*from);
        let_pass(*from);
    }
    Spot* spot = spot_at(code);
    const bool is_detailed = spot != nullptr && spot->line != nullptr && (spot->line->steps_left > 0 || !summarising_);
    if (is_detailed) settle();
    Gate& gate = spots_.gate();
    if (gate.top == gate.last) {
        const Inside inside;
        make_room_for_frames(2 * frames_.size());
    }
    const std::uint64_t entry = spot != nullptr ? code : 0;
    gate.top->at = gate.at;
    gate.top[1] = {0, entry, frame_pointer, line_state(), stack_pointer, ++gate.last_serial};
    ++gate.top;
    gate.at = is_detailed ? 0 : entry;
    if (spot == nullptr) return;
    spots_.give_window(*spot);
    if (!is_detailed) return let_pass(*spot);
    for (const debuginfo::Variable& variable : spot->function->variables) {
        if (variable.is_parameter || variable.base == Base::absolute) continue;
        std::memset(reinterpret_cast<void*>(address_of(variable, top())), trace::unwritten_byte,
                    std::min(variable.size, trace::captured_bytes));
        unset_words.mark(address_of(variable, top()), variable.size);
    }
    move_to(*spot);
}

void Statements::pop_frame() {
    Gate& gate = spots_.gate();
    if (gate.top == gate.kept) {
        const Inside inside;
        spots_.revoke_all();
        for (const auto& object : variables_.back()) {
            if (object) recorder_.end_quietly(*object);
        }
        variables_.pop_back();
        while (variables_.size() > 1 && variables_.back().empty()) variables_.pop_back();
        gate.kept = &frames_[variables_.size() - 1];
    }
    gate.at = (--gate.top)->at;
}

void Statements::leave(std::uint64_t code) {
    if (depth() == 0) return;
    Spot* spot = spot_at(code);
    if (spot != nullptr) spots_.give_window(*spot);
    if (here().line == nullptr) {
        if (spot != nullptr && spot->line == nullptr) let_pass(*spot);
        return pop_frame();
    }
    if (spot != nullptr) arrive(*spot);
    const bool is_main = depth() == 1 && in_main();
    if (!summarising_ || is_main) {
        settle();
    } else if (spot != nullptr) {
        let_pass(*spot);
    }
    if (is_main) {  // its variables stay in the picture: they say what was still reachable
        const Inside inside;
        reads_.write_all();
        recorder_.open(step_here(StepKind::main_returns));
        recorder_.commit_step();
        if (variables_.size() > 1) left_by_main_ = std::exchange(variables_[1], {});
        for (const auto& object : left_by_main_) {
            if (object) recorder_.large_arrays.finish(*object, true);
            if (object) recorder_.forget(*object);
        }
    }
    pop_frame();
    if (!summarising_) {
        const Inside inside;
        resume();
    }
}

}  // namespace structlab::recorder
