// An index outside its array, where the access still lands in memory that is there: the next member of a struct, or
// whatever lies beside a variable of the host's.
#include "analysis/rules/index_mistakes.h"

namespace structlab::analysis {
namespace {

using trace::TypeKind;
using Indexing = Timed<trace::Indexing>;

struct Array {
    Place start;
    const trace::Type* type = nullptr;
    const trace::Field* member = nullptr;  // none for a variable
    bool is_last_member = false;
};

// The variables and members that are arrays and hold the place, outermost first. A row of an array is not one of its
// own: walking on into the next row is a common way to go through them all.
std::vector<Array> arrays_holding(const Model& model, Place place) {
    std::vector<Array> found;
    const Object& object = *place.object;
    const trace::Type* type = &model.type(object.element);
    if (object.is_mixed || type->size == 0 || place.offset < object.first || place.offset >= object.size())
        return found;
    std::uint64_t start = place.offset - (place.offset - object.first) % type->size;
    if (type->kind == TypeKind::array && object.is_variable()) found.push_back({{&object, start}, type});
    while (true) {
        if (type->kind == TypeKind::array && model.type(type->target).size != 0) {
            type = &model.type(type->target);
            start = place.offset - (place.offset - start) % type->size;
            continue;
        }
        const auto holds = [&](const trace::Field& field) {
            return place.offset - start - field.offset < model.type(field.type).size;
        };
        const auto field = std::find_if(type->fields.rbegin(), type->fields.rend(), holds);
        if (type->kind != TypeKind::record || field == type->fields.rend()) return found;
        const bool is_last = field == type->fields.rbegin();
        type = &model.type(field->type);
        start += field->offset;
        if (type->kind == TypeKind::array) found.push_back({{&object, start}, type, &*field, is_last});
    }
}

// `scene.lights`, from the path to its first element.
std::string name_of(const Model& model, const Array& array) {
    const std::string first = path_of(model, array.start, model.type(array.type->target).size).text;
    return first.substr(0, first.rfind('['));
}

// A struct that is copied word by word, through a cast, gives the same code as an index into its first member. Only the
// source says which was meant, so the array must be named where the address is made.
bool is_named(const Inquiry& inquiry, const Indexing& indexing, const std::string& path) {
    const std::vector<std::string_view> names = words_in(path);
    const auto names_it = [&](Line at) { return at && !names.empty() && inquiry.source.uses(at, names.back()); };
    return names_it(indexing->at) || std::ranges::any_of(indexing->formed_at, names_it);
}

// An array at a struct's end may be declared short and allocated long.
bool is_flexible(const Model& model, const Array& array) {
    const Object& object = *array.start.object;
    return array.member != nullptr &&
           (array.type->count <= 1 || (array.is_last_member && object.size() % model.type(object.element).size != 0));
}

struct BadIndex {
    Indexing indexing;
    Array array;
    std::string name;
    IndexMistake mistake;

    [[nodiscard]] bool leaves_object(const Model& model) const {
        const Object& object = *array.start.object;
        return object.at(indexing->address).offset >= object.size() ||
               std::ranges::any_of(during(model.faults, indexing.step), [&](const auto& fault) {
                   return fault->kind == trace::FaultKind::out_of_bounds && fault->at == indexing->at &&
                          model.object(fault->object) == &object;
               });
    }

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        const bool is_member = array.member != nullptr && !leaves_object(facts.model);
        Diagnosis diagnosis(is_member ? Pattern::member_overrun : mistake.pattern, symptom_at(indexing, indexing->at));
        diagnosis.subjects = {array.start.object};
        diagnosis.target = array.start.object->at(indexing->address);
        diagnosis.repairs = mistake.repairs(facts.source, indexing->at);
        return diagnosis;
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        const Object& object = *array.start.object;
        const bool by_host = indexing->element_size == 0;
        const bool is_inside = diagnosis.target.offset < object.size();
        const char* verb = indexing->is_write ? "wrote" : "read";
        const std::string element = fmt::format("{}[{}]", name, indexing->index);
        const char* side = indexing->index < 0 ? "before the start" : "past the end";
        words.path = name;
        words.label = is_inside ? "reached as " + element : side;
        words.message = fmt::format("The {} {} {}, {} of an array of {}", by_host ? "host" : "kernel", verb, element,
                                    side, array.type->count);
        words.fix = mistake.pattern != Pattern::overrun
                        ? mistake.advice(indexing->index < 0)
                        : fmt::format("Keep the index from 0 to {}, or make the array as long as what goes into it.",
                                      array.type->count - 1);
        words.on_hardware = leaves_object(words.model)
                                ? "This usually gives no error, and reaches whatever lies beside the array."
                                : "Nothing gives an error for this, because the access stays inside the allocation.";
        const Line declared =
            array.member != nullptr && array.member->declared ? array.member->declared : object.birth->at;
        if (declared) words.tell(declared, object.born_step, fmt::format("declared it as {}.", array.type->name));
        const bool has_name = is_inside && leaf_at(words.model, diagnosis.target);
        words.tell(
            diagnosis.symptom,
            fmt::format("{} {}{}.{}", verb, element, by_host ? "" : " in " + words.thread(indexing.step, indexing->by),
                        has_name ? fmt::format(" That is {}.", words.name(diagnosis.target)) : ""));
        using Kind = trace::ThreadMoment::Kind;
        if (!by_host)
            words.story.back().moment = {indexing->is_write ? Kind::write : Kind::read, indexing->by, indexing->at,
                                         indexing->address};
    }
};

// Whether an array with elements of this size starts that many before the address, and was overrun.
bool try_element_size(Inquiry& inquiry, const Indexing& indexing, std::uint64_t size) {
    const Model& model = inquiry.model;
    const bool by_host = indexing->element_size == 0;
    const Place first =
        model.place_at(indexing->address - static_cast<std::uint64_t>(indexing->index) * size, indexing.time);
    if (!first || !first.object->is_alive(indexing.time)) return false;
    for (const Array& array : arrays_holding(model, first)) {
        const bool starts_there =
            model.type(array.type->target).size == size && first.offset - array.start.offset < (by_host ? size : 1);
        // The device tells of a variable's overrun by itself.
        if (!starts_there || static_cast<std::uint64_t>(indexing->index) < array.type->count ||
            (!by_host && array.member == nullptr) || is_flexible(model, array))
            continue;
        const std::string name = name_of(model, array);
        if (!is_named(inquiry, indexing, name)) continue;
        if (inquiry.is_first("index", indexing->at))
            inquiry.report(BadIndex{indexing, array, name,
                                    classify_index(inquiry.source, indexing->at, indexing->index, array.type->count)});
        return true;
    }
    return false;
}

}  // namespace

void find_bad_indices(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    std::set<std::uint64_t> sizes;
    for (const trace::Type* type : model.types()) {
        if (type->kind == TypeKind::array && model.type(type->target).size != 0)
            sizes.insert(model.type(type->target).size);
    }
    for (const Indexing& indexing : model.indexings) {
        for (const std::uint64_t size : indexing->element_size != 0 ? std::set{indexing->element_size} : sizes) {
            if (try_element_size(inquiry, indexing, size)) break;
        }
    }
}

}  // namespace structlab::analysis
