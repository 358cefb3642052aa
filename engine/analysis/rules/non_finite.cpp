// Where a NaN or an infinity that reaches the results was first made. It may be meant, so this is a note.
#include <bit>
#include <cmath>
#include <span>

#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

constexpr std::size_t most_looked_into = 16;

struct NonFiniteResult {
    Timed<trace::NonFinite> made;
    Place result;
    StepIndex arrived;

    [[nodiscard]] Diagnosis diagnose(const Facts& /*facts*/) const {
        Diagnosis diagnosis(Pattern::non_finite_result, symptom_at(made, made->at));
        diagnosis.target = result;
        return diagnosis;
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        const char* what = made->is_nan ? "a NaN" : "an infinity";
        std::string how = made->is_nan ? "from infinities, or from a number outside a function's domain"
                                       : "from a number too large for its type";
        if (made->operation == trace::Arithmetic::division)
            how = made->is_nan ? "by dividing zero by zero, or one infinity by another"
                               : "by dividing by zero, or by a tiny number";
        if (made->operation == trace::Arithmetic::square_root)
            how =
                made->is_nan ? "from the square root of a negative number" : "from the reciprocal square root of zero";
        if (made->operation == trace::Arithmetic::logarithm)
            how = made->is_nan ? "from the logarithm of a negative number" : "from the logarithm of zero";
        words.path = words.name(result);
        words.message = fmt::format("{} is {}, and the first {} was made here", words.path, what,
                                    made->is_nan ? "NaN" : "infinity");
        words.fix =
            "If it is not meant, test for that case before the operation. All that is computed from it is spoiled too.";
        words.tell({trace::ThreadMoment::Kind::arrival, made->by, diagnosis.symptom.at}, made.step,
                   fmt::format("made {} {}, in {}.", what, how, words.thread(made.step, made->by)));
        if (words.model.steps[arrived]->kind != trace::StepKind::kernel)
            words.tell(words.line_of(arrived), arrived,
                       fmt::format("brought {} to the host, in {}.", what, words.path));
    }
};

Place first_non_finite(const Model& model, Place start, std::uint64_t size, Time time, bool is_nan) {
    Place found;
    for_each_leaf(model, *start.object, start.offset, std::min(start.offset + size, trace::captured_bytes), false,
                  [&](const Leaf& leaf) {
                      const trace::Type& type = model.type(leaf.type);
                      const Value value = type.kind == trace::TypeKind::real
                                              ? model.read({start.object, leaf.offset}, type.size, time)
                                              : Value{};
                      const double number = type.size == sizeof(float)
                                                ? std::bit_cast<float>(static_cast<std::uint32_t>(value.bits))
                                                : std::bit_cast<double>(value.bits);
                      if (value.is_known() && (is_nan ? std::isnan(number) : std::isinf(number)))
                          found = {start.object, leaf.offset};
                      return !found;
                  });
    return found;
}

std::optional<NonFiniteResult> follow_to_results(const Model& model, const Timed<trace::NonFinite>& made) {
    const Spread spread(model, objects_touched(model, made.step, true), made.step);
    std::size_t looked_into = 0;
    for (auto transfer = model.transfers.rbegin(); transfer != model.transfers.rend() && transfer->step > made.step;
         ++transfer) {
        const Place target = model.place_at((*transfer)->target, transfer->time);
        const Object* source = model.object_at((*transfer)->source, transfer->time);
        if (!target || target.object->is_device_only() || !spread.has_reached(source, transfer->step) ||
            ++looked_into > most_looked_into)
            continue;
        if (const Place result =
                first_non_finite(model, target, (*transfer)->size, model.steps[transfer->step].end, made->is_nan))
            return NonFiniteResult{made, result, transfer->step};
    }
    for (const Object& object : model.objects) {
        if (object.storage() != Storage::managed || !spread.has_reached(&object, never) ||
            ++looked_into > 2 * most_looked_into)
            continue;
        if (const Place result = first_non_finite(model, {&object, 0}, object.size(), object.death.time, made->is_nan))
            return NonFiniteResult{made, result, made.step};
    }
    return std::nullopt;
}

}  // namespace

void find_non_finite_results(Inquiry& inquiry) {
    const auto& all = inquiry.model.non_finites;
    for (const bool is_nan : {true, false}) {
        for (const auto& made : std::span(all).first(std::min(all.size(), most_looked_into))) {
            const auto result =
                made->is_nan == is_nan && made->at ? follow_to_results(inquiry.model, made) : std::nullopt;
            if (result) return inquiry.report(*result);
        }
    }
}

}  // namespace structlab::analysis
