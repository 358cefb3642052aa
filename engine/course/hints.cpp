#include "course/hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace structlab::course {
namespace {

// By the key of the misconception. Each points the way, and leaves the answer to the verdict's next step.
std::string question_about(const Criterion& lost) {
    static const std::map<std::string_view, std::string_view> questions{
        {"results-not-fetched",
         "When the kernel has ended, where are its results, and where does the caller look for them?"},
        {"result-never-written", "Which statement is meant to put the results where the caller looks for them?"},
        {"results-overwritten", "Which way does that copy go, and what was in the memory where it lands?"},
        {"member-not-copied",
         "Go through the struct's members one by one. Does each have the same value on both sides?"},
        {"never-freed", "List the allocations, and the calls that free them. Which one has no partner?"},
        {"unwritten-data", "What is in that memory when it is first read? Which statement was meant to fill it?"},
        {"host-pointer-in-kernel", "Follow each pointer that the kernel uses. In which memory does it end?"},
        {"device-pointer-on-host", "In which memory does that pointer end, and which side follows it?"},
        {"count-for-bytes", "How many bytes do the elements take, and how many does that call ask for?"},
        {"sizeof-pointer", "What is that sizeof the size of?"},
        {"wrong-size", "How many bytes do the elements take, and how many does that call ask for?"},
        {"copy-out-of-bounds", "How many bytes does that copy move, and how many are there at each of its ends?"},
        {"out-of-bounds", "What is the highest index that any thread uses, and how many elements are there?"},
        {"too-few-threads", "How many threads does the launch start, and how many elements need one?"},
        {"element-not-computed", "Which thread is meant to write the first result that is wrong?"},
        {"wrong-direction", "The destination comes first. In which memory is each end of that copy?"},
        {"type-mismatch", "What type do those bytes have when they are written, and what type when they are read?"},
        {"unset-pointer", "Which statement stores an address in that very pointer, and has it run by then?"},
        {"use-after-free", "What still needs that memory when it is freed?"},
        {"mismatched-free", "Which function allocated that memory, and which one is its partner?"},
        {"missing-synchronisation", "Suppose that the device has not even started by then. What does the host see?"},
        {"stream-race", "Which stream is each of those two in, and what makes one wait for the other?"},
        {"data-race", "Pick two threads that use the same place. Does the result depend on which comes first?"},
        {"barrier-divergence", "Does every thread of the block come to that barrier?"},
        {"kernel-computes-another-value",
         "Work the first wrong result out by hand. Where does the kernel do otherwise?"},
        {"computed-on-the-host", "Which side does the arithmetic? The task wants it done by a kernel."},
        {"compile-error", "Read the compiler's first message only. The later ones often follow from it."},
    };
    const auto found = questions.find(lost.key);
    return found != questions.end() ? std::string(found->second) : lost.next_step;
}

}  // namespace

std::vector<std::string> hints_for(const Exercise& exercise, const Verdict* last) {
    std::vector<std::string> hints = exercise.hints;
    if (hints.empty() || last == nullptr || last->needs_a_person()) return hints;
    const auto lost = std::ranges::find(last->criteria, false, &Criterion::passed);
    const auto is_the_starters = [&](const Criterion& criterion) {
        return !criterion.passed && (exercise.starter_finding.empty() ? criterion.key == "no-kernel-work"
                                                                      : criterion.key == exercise.starter_finding);
    };
    const bool has_its_finding =
        last->run && std::ranges::count(last->run->findings, exercise.starter_finding, &analysis::Finding::code) > 0;
    if (lost == last->criteria.end() || last->bounds.most == 0 || has_its_finding ||
        std::ranges::any_of(last->criteria, is_the_starters))
        return hints;
    hints.front() = (lost->line != 0 ? fmt::format("Look at line {}. ", lost->line) : "") + question_about(*lost);
    return hints;
}

}  // namespace structlab::course
