#include "grading/recognition.h"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <unordered_set>

#include "analysis/source/tokens.h"
#include "base/files.h"
#include "grading/names.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

using Names = std::set<std::string>;

// Shares of an exercise's interface that a file must have.
constexpr double enough_alone = 0.7;
constexpr double enough_to_overrule_a_name = 0.3;  // more than it has of the exercise that it is named after
// How far the best fit must be ahead of the next, in the sum of both measures.
constexpr double clear_lead = 0.1;

bool is_common(std::string_view name) {
    static const std::vector<std::string_view> listed = analysis::words_in(
        "auto bool break case char class const constexpr continue delete double else false float for if include inline "
        "int long new nullptr return short signed size_t sizeof static std struct template true typename unsigned "
        "using void while count total size index result data __global__ __device__ __host__ blockIdx blockDim "
        "threadIdx");
    static const std::unordered_set<std::string_view> common(listed.begin(), listed.end());
    return name.size() < 3 || name.starts_with("cuda") || common.contains(name);
}

Names names_in(std::string_view text) {
    Names names;
    for (const std::string_view name : analysis::words_in(text)) {
        if (!is_common(name)) names.emplace(name);
    }
    return names;
}

double share_found(const Names& wanted, const Names& names) {
    const auto found = std::ranges::count_if(wanted, [&](const std::string& name) { return names.contains(name); });
    return wanted.empty() ? 0 : static_cast<double>(found) / static_cast<double>(wanted.size());
}

std::string plain_name(const std::filesystem::path& path) { return lower_case(without_upload_number(path.filename())); }

}  // namespace

Recogniser::Recogniser(const std::vector<course::Exercise>& exercises) {
    for (const course::Exercise& exercise : exercises) {
        Known known{.id = exercise.id,
                    .letters = squeezed(exercise.id),
                    .file = plain_name(exercise.starter),
                    .starter = base::read_source(exercise.starter)};
        known.names = names_in(known.starter);
        std::ranges::set_intersection(
            known.names, exercise.driver.empty() ? known.names : names_in(base::read_source(exercise.driver)),
            std::inserter(known.interface, known.interface.end()));
        for (const std::filesystem::path& part : exercise.files | std::views::drop(1))
            known.parts[plain_name(part)] = base::read_source(exercise.folder / part);
        for (const std::filesystem::path& given : exercise.given) known.given.insert(plain_name(given));
        for (const std::string& name : known.interface) by_interface_.emplace(name, known_.size());
        known_.push_back(std::move(known));
    }
}

bool Recogniser::has_given_name(const std::string& path) const {
    return std::ranges::any_of(known_,
                               [name = plain_name(path)](const Known& known) { return known.given.contains(name); });
}

// By the id in its name; or by a starter's name, if that is one exercise's alone or the folder has the id.
const Recogniser::Known* Recogniser::named_by(const std::filesystem::path& path) const {
    const std::string name = plain_name(path);
    const std::string letters = squeezed(path.filename().string());
    const Known* named = nullptr;
    for (const Known& known : known_) {
        if (name == known.file &&
            (path.parent_path().filename() == known.id || std::ranges::count(known_, name, &Known::file) == 1))
            return &known;
        if (letters.find(known.letters) != std::string::npos &&
            (named == nullptr || known.id.size() > named->id.size()))
            named = &known;
    }
    return named;
}

const Recogniser::Known* Recogniser::best_for(const Names& names) const {
    const Known* best = nullptr;
    double best_fit = 0;
    double next_fit = 0;
    std::map<std::size_t, double> counts;
    for (const std::string& name : names) {
        for (auto [entry, end] = by_interface_.equal_range(name); entry != end; ++entry) ++counts[entry->second];
    }
    for (const auto& [index, count] : counts) {
        const Known& known = known_[index];
        const double interface = count / static_cast<double>(known.interface.size());
        if (interface < enough_alone) continue;
        const double fit = interface + share_found(known.names, names);
        next_fit = std::max(next_fit, std::min(fit, best_fit));
        if (fit > best_fit) std::tie(best, best_fit) = std::pair(&known, fit);
    }
    return best_fit - next_fit >= clear_lead ? best : nullptr;
}

const Recogniser::Known* Recogniser::with_part(const std::filesystem::path& path, const Names& names) const {
    const std::string name = plain_name(path);
    const Known* best = nullptr;
    double best_fit = 0;
    for (const Known& known : known_) {
        const auto part = known.parts.find(name);
        if (part == known.parts.end()) continue;
        if (std::count(path.begin(), path.end(), known.id) > 0) return &known;
        const double fit = share_found(names_in(part->second), names);
        if (fit >= enough_alone && fit > best_fit) std::tie(best, best_fit) = std::pair(&known, fit);
    }
    return best;
}

Recognised Recogniser::recognise(const std::string& path, const std::string& text) const {
    const std::string file = plain_name(path);
    const bool is_cuda = (file + ".").find(".cu.") != std::string::npos;
    const bool has_kernel = text.find("__global__") != std::string::npos;
    if (file == "criteria.cpp" || file == "exercise.toml" || file == "driver_io.h" ||
        (!has_kernel && (file == "driver.cu" || text.find("driver::start") != std::string::npos)))
        return {.is_given = true};

    const Names names = names_in(text);
    const Known* named = is_cuda || has_kernel ? named_by(path) : nullptr;
    const Known* chosen = is_cuda || has_kernel ? best_for(names) : nullptr;
    if (named != nullptr &&
        (chosen == nullptr ||
         share_found(chosen->interface, names) - share_found(named->interface, names) < enough_to_overrule_a_name))
        chosen = named;
    const Known* whole = chosen != nullptr && chosen->parts.contains(file) ? chosen : with_part(path, names);
    if (whole != nullptr && (chosen == nullptr || chosen->file != file))
        return {.exercise = whole->id, .is_part = true, .is_starter = text == whole->parts.at(file)};
    if (chosen == nullptr) return {.is_given = has_given_name(path)};
    if (chosen->given.contains(file)) return {.is_given = true};
    return {.exercise = chosen->id, .is_starter = text == chosen->starter, .is_named_so = chosen == named};
}

}  // namespace structlab::grading
