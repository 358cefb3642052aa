// Debug information types variables, not allocations. Starting from the variables, each pointer that is written types
// the allocation that it leads to, whose own pointers type the next. The pointer that held an allocation for longest
// then gives it its name.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/model.h"
#include "analysis/shape.h"

namespace structlab::analysis {

class Inference {
public:
    explicit Inference(Model& model) : model_(model) {}

    void run() {
        std::vector<Object*> round;
        for (Object& object : model_.objects) {
            // An allocation has a type of its own only where its vtable told the class.
            if (!object.is_variable() && object.birth->type == 0) continue;
            object.element = object.birth->type;
            round.push_back(&object);
            if (object.is_variable())
                object.handle = object.birth->name.empty() ? "the dynamic shared memory" : object.birth->name;
        }
        while (!round.empty()) {
            const std::size_t first_new = model_.holdings.size();
            for (const Object* object : round) collect_holdings(*object);
            round.clear();
            for (std::size_t index = first_new; index < model_.holdings.size(); ++index) {
                const Object* target = model_.holdings[index].target;
                if (target != nullptr && !target->is_variable() && target->element == 0 && choose_type(own(target)))
                    round.push_back(&own(target));
            }
        }
        for (auto& [value, list] : model_.by_value_) std::ranges::stable_sort(list, {}, &Holding::from);
        for (Object& object : model_.objects) {
            std::ranges::stable_sort(object.holders, {}, &Holding::from);
            mark_if_mixed(object);
        }
        for (Object& object : model_.objects) name_with_its_holders(object);
    }

private:
    static constexpr std::size_t longest_handle = 44;
    static constexpr std::uint64_t array_cookie = 8;

    Object& own(const Object* object) { return model_.objects[object->index]; }
    [[nodiscard]] const trace::Type& pointee(const Holding& holding) const {
        return model_.type(model_.type(holding.type).target);
    }

    void collect_holdings(const Object& object) {
        if (!holds_pointers(model_, object.element)) return;
        std::map<std::uint64_t, Holding*> current;
        for (const Write& write : object.writes) {
            for_each_leaf(model_, object, write->offset, write->end_of_values(), true, [&](const Leaf& leaf) {
                if (!write->run().overlaps(leaf.offset, sizeof(void*))) return true;
                const Value value = model_.read({&object, leaf.offset}, sizeof(void*), write.time + 1);
                Holding*& holding = current[leaf.offset];
                if (value.state == Value::State::unrecorded || (holding != nullptr && holding->value == value.bits))
                    return true;
                if (holding != nullptr) holding->until = write.time;
                // What a statement points to may be born later in the same step.
                const Object* target = model_.object_at(value.bits, model_.steps[write.step].end);
                holding = &model_.holdings.emplace_back(
                    Holding{{&object, leaf.offset}, leaf.type, value.bits, target, write.time, object.death.time});
                model_.by_value_[value.bits].push_back(holding);
                if (target != nullptr) own(target).holders.push_back(holding);
                return true;
            });
        }
    }

    bool choose_type(Object& object) {
        const auto rank = [&](const Holding* holding) {
            const trace::Type& type = pointee(*holding);
            // An element type must lay its elements where the pointer says that one is.
            const std::uint64_t offset = holding->value - object.birth->address;
            const bool is_in_step = type.size != 0 && (offset % type.size == 0 ||
                                                       (object.birth->origin == "new[]" && offset == array_cookie));
            return std::tuple(type.size != 0, is_in_step, type.size > 1, holding->value == object.birth->address,
                              type.has_fields() && type.declared,
                              type.has_fields() && type.size <= object.size() ? type.size : 0, !type.on_device,
                              never - holding->from);
        };
        const Holding* best = *std::ranges::max_element(object.holders, {}, rank);
        const std::uint64_t size = pointee(*best).size;
        if (size == 0) return false;
        object.element = model_.type(best->type).target;
        const std::uint64_t offset = best->value - object.birth->address;
        if (object.birth->origin == "new[]" && offset == array_cookie && (object.size() - offset) % size == 0)
            object.first = offset;
        return true;
    }

    // One allocation carved into parts of different types.
    void mark_if_mixed(Object& object) const {
        object.is_mixed = !object.is_variable() && std::ranges::any_of(object.holders, [&](const Holding* holding) {
            const trace::Type& type = pointee(*holding);
            const Place place = object.at(holding->value);
            if (type.size == 0 || place.offset >= object.size()) return false;
            if (place.offset == object.first && holding->place.object->storage() == Storage::argument) return false;
            const trace::Type& there = model_.type(path_of(model_, place, type.size).type);
            return there.kind != type.kind || there.size != type.size;
        });
    }

    // A staging copy's pointer holds the original's address only until it is given its own.
    [[nodiscard]] bool is_students_name(const Holding& holding) const {
        const Object& holder = *holding.place.object;
        return holder.is_host_only() && holder.birth->at && !model_.trace.sources[holder.birth->at.file].is_given &&
               (holding.target->is_device_only() ||
                holding.until >= std::min(holder.death.time, holding.target->death.time));
    }

    // A member of a given file's struct, as the student's parameter for that struct reaches it.
    [[nodiscard]] std::string as_student_writes(const Object& holder, const std::string& path) const {
        if (!holder.is_variable() || !holder.birth->at || !model_.trace.sources[holder.birth->at.file].is_given ||
            !path.starts_with(holder.handle + "."))
            return path;
        for (const Holding* holding : holder.holders) {
            const Object& parameter = *holding->place.object;
            if (parameter.birth->is_parameter && parameter.element == holding->type && is_students_name(*holding) &&
                holding->value == holder.birth->address && pointee(*holding).size == holder.size()) {
                return parameter.handle + (model_.type(holding->type).kind == trace::TypeKind::pointer ? "->" : ".") +
                       path.substr(holder.handle.size() + 1);
            }
        }
        return path;
    }

    [[nodiscard]] const Holding* naming_holder(const Object& object, bool only_variables) const {
        const auto span = [&](const Holding* holding) {
            return std::min({holding->until, object.death.time, static_cast<Time>(model_.trace.events.size())}) -
                   std::min(holding->from, object.death.time);
        };
        const auto standing = [&](const Holding* holding) {
            const Object& holder = *holding->place.object;
            if (&holder == &object || (only_variables && !holder.is_variable())) return 0;
            if (holding->value != object.birth->address + object.first) return 1;
            return holder.storage() == Storage::argument ? 2 : 3;
        };
        int best_standing = 1;
        Time longest = 0;
        for (const Holding* holding : object.holders) best_standing = std::max(best_standing, standing(holding));
        for (const Holding* holding : object.holders)
            longest = std::max(longest, standing(holding) == best_standing ? span(holding) : 0);
        // A helper that allocates and returns has one name for everything that it makes.
        const auto is_returned = [&](const Holding* holding) {
            const Object& holder = *holding->place.object;
            return holder.storage() == Storage::stack && holder.death.time < object.death.time &&
                   span(holding) < longest && !model_.steps[holder.born_step]->callers.empty();
        };
        const auto found = std::ranges::find_if(object.holders, [&](const Holding* holding) {
            return standing(holding) == best_standing && span(holding) >= longest / 2 && !is_returned(holding);
        });
        if (found == object.holders.end()) return nullptr;
        // The student knows memory by their own variable, and not by a given file's. Device data that none of theirs
        // holds is known by the struct that it hangs from.
        const auto is_students = [&](const Holding* holding) { return is_students_name(*holding); };
        const Line declared = (*found)->place.object->birth->at;
        if (!declared || !model_.trace.sources[declared.file].is_given) return *found;
        const auto students = std::ranges::find_if(object.holders, [&](const Holding* holding) {
            return is_students(holding) && standing(holding) == best_standing && holding->place.object->is_variable();
        });
        if (students != object.holders.end()) return *students;
        if (!object.is_device_only() || std::ranges::any_of(object.holders, is_students)) return *found;
        const auto member = std::ranges::find_if(object.holders, [&](const Holding* holding) {
            return standing(holding) == best_standing && holding->place.object->storage() == Storage::device_global;
        });
        return member != object.holders.end() ? *member : *found;
    }

    // `head->next->next->next` becomes `head(->next)×3`, and the one after it `head(->next)×4`.
    static std::string with_repeats_counted(const std::string& path) {
        const std::size_t last = path.rfind("->");
        if (last == std::string::npos) return path;
        const std::string link = path.substr(last);
        const std::string counter = "(" + link + ")×";
        std::string start = path.substr(0, last);
        if (start.ends_with(link + link)) return start.substr(0, start.size() - 2 * link.size()) + counter + "3";
        const std::size_t digits = start.find_last_not_of("0123456789") + 1;
        if (!std::string_view(start).substr(0, digits).ends_with(counter)) return path;
        return start.substr(0, digits) + std::to_string(std::stoull(start.substr(digits)) + 1);
    }

    void name(Object& object, const Holding* holder) const {
        if (holder == nullptr) {
            object.handle = object.birth->at
                                ? fmt::format("({} at line {})", object.birth->origin, object.birth->at.line)
                                : fmt::format("({})", object.birth->origin);
            return;
        }
        const Path path = path_of(model_, holder->place);
        object.handle = as_student_writes(*holder->place.object, path.text);
        object.is_in_container = path.container != nullptr && path.container->name.find("_ptr<") == std::string::npos;
        if (std::string counted = with_repeats_counted(path.text); counted != path.text) {
            object.handle = std::move(counted);
            return;
        }
        const std::size_t first_arrow = path.text.find("->");
        const std::size_t last_arrow = path.text.rfind("->");
        if (path.text.size() > longest_handle && first_arrow != last_arrow) {
            object.handle = path.text.substr(0, first_arrow) + "->…" + path.text.substr(last_arrow);
        }
    }

    // A holder must be named before what it holds. Where holders form a ring, a variable has to do.
    void name_with_its_holders(Object& start) {
        std::vector<std::pair<Object*, const Holding*>> chain;
        waiting_.resize(model_.objects.size());
        for (Object* object = &start; object->handle.empty();) {
            waiting_[object->index] = true;
            const Holding* holder = naming_holder(*object, false);
            if (holder != nullptr && waiting_[holder->place.object->index] && holder->place.object->handle.empty())
                holder = naming_holder(*object, true);
            chain.emplace_back(object, holder);
            if (holder == nullptr) break;
            object = &own(holder->place.object);
        }
        for (; !chain.empty(); chain.pop_back()) name(*chain.back().first, chain.back().second);
    }

    Model& model_;
    std::vector<bool> waiting_;
};

void infer_types_and_names(Model& model) { Inference(model).run(); }

}  // namespace structlab::analysis
