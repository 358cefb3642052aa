#include "grading/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "grading/archives.h"
#include "grading/recognition.h"
#include "grading/text.h"
#include "toolchain/files.h"

namespace structlab::grading {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_answer = 1 << 20;
constexpr std::uint64_t largest_archive = 64 << 20;
constexpr std::uint64_t most_expanded_bytes = 256 << 20;
constexpr std::uint64_t most_entries = 10'000;
constexpr int deepest_archive = 3;
constexpr std::size_t most_concerns = 20;
constexpr std::size_t longest_path = 300;

// What one uploaded archive, with all the archives in it, has come to.
struct Expansion {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;

    void add(std::uint64_t more_entries, std::uint64_t more_bytes) {
        entries += more_entries;
        bytes += std::min(more_bytes, most_expanded_bytes + 1);
        if (entries > most_entries) throw Refusal("it holds more than 10,000 files");
        if (bytes > most_expanded_bytes) throw Refusal("it expands to more than 256 MiB");
    }
};

struct Candidate {
    Answer answer;
    // In order of weight. The first two mark a file that is plainly not the answer, if there is another.
    std::tuple<bool, bool, bool, bool, std::uint64_t> rank;
};

// One student's files, as they come.
class Pile {
public:
    Pile(const Recogniser& recogniser, const Store& store) : recogniser_(recogniser), store_(store) {}

    void add(const Entry& entry, const std::string& path, std::uint64_t upload) {
        Expansion expansion;
        add(entry, path, upload, 0, expansion);
    }

    Student finish(Student student) {
        for (auto& [exercise, candidates] : candidates_) {
            std::ranges::sort(candidates, [](const Candidate& one, const Candidate& other) {
                return std::tie(one.rank, one.answer.file) > std::tie(other.rank, other.answer.file);
            });
            const Candidate& chosen = candidates.front();
            student.answers[exercise] = chosen.answer;
            for (const Candidate& other : candidates) {
                if (other.answer.stored == chosen.answer.stored || !std::get<0>(other.rank) || !std::get<1>(other.rank))
                    continue;
                note("several-answers", other.answer.file,
                     fmt::format("It answers {} too; {} was graded.", exercise, chosen.answer.file));
            }
        }
        student.concerns = std::move(concerns_);
        if (unlisted_ > 0)
            student.concerns.push_back({"not-placed", counted(unlisted_, "more file"), "There are too many to list."});
        return student;
    }

private:
    void note(const char* kind, const std::string& path, const std::string& text) {
        if (concerns_.size() >= most_concerns && kind != std::string_view("refused")) {
            ++unlisted_;
        } else {
            concerns_.push_back({kind, path, text});
        }
    }

    void add(const Entry& entry, const std::string& whole_path, std::uint64_t upload, int depth, Expansion& expansion) {
        if (whole_path.empty() || whole_path.ends_with('/') || is_clutter(whole_path)) return;
        const std::string path = whole_path.size() > longest_path
                                     ? printable("..." + whole_path.substr(whole_path.size() - longest_path))
                                     : whole_path;
        if (!entry.is_plain_file)
            return note("not-placed", path, "It is a link or a special file, and was not opened.");
        const bool is_archive = without_archive_ending(path) != path;
        const std::uint64_t limit = is_archive ? largest_archive : largest_answer;
        std::string bytes;
        try {
            if (entry.size <= limit) bytes = entry.read(limit);
        } catch (const Refusal& error) {
            expansion.add(0, limit);
            return note("refused", path, fmt::format("It cannot be read: {}.", error.what()));
        }
        expansion.add(0, bytes.size() - std::min<std::uint64_t>(bytes.size(), entry.size));  // a size may be a lie
        if (std::max<std::uint64_t>(entry.size, bytes.size()) > limit)
            return note("refused", path, fmt::format("It is larger than the limit of {} MiB.", limit >> 20));
        if (is_archive) return add_archive(bytes, path, upload, depth, expansion);
        if (bytes.find('\0') != std::string::npos)
            return note("not-placed", path, "It is not source text: it is a binary file, or was saved as UTF-16.");
        add_text(toolchain::with_plain_lines(bytes), path, upload);
    }

    // An archive is taken whole or not at all.
    void add_archive(const std::string& bytes, const std::string& path, std::uint64_t upload, int depth,
                     Expansion& expansion) {
        const auto take = [&] {
            if (depth == deepest_archive) throw Refusal("it holds archives within archives more than three deep");
            visit_archive_bytes(bytes, [&](const Entry& entry) {
                if (escapes_its_folder(entry.path))
                    throw Refusal("its entry " + entry.path.substr(0, longest_path) + " lies outside its folder");
                expansion.add(1, entry.size);
            });
            visit_archive_bytes(
                bytes, [&](const Entry& entry) { add(entry, path + "/" + entry.path, upload, depth + 1, expansion); });
        };
        if (depth > 0) return take();
        const auto before = candidates_;
        try {
            take();
        } catch (const Refusal& error) {
            candidates_ = before;
            note("refused", path, fmt::format("The archive was refused: {}.", error.what()));
        }
    }

    void add_text(const std::string& text, const std::string& path, std::uint64_t upload) {
        const Recognised found = recogniser_.recognise(path, text);
        if (found.is_driver) return;
        if (found.exercise.empty())
            return note("not-placed", path, "Neither its content nor its name tells which exercise it answers.");
        const bool is_backup = ("/" + path).find("/backups/") != std::string::npos || path.ends_with('~');
        const std::string stored = store_.keep_answer(text);
        candidates_[found.exercise].push_back(
            {{path, stored, found.is_starter},
             {!is_backup, !found.is_starter, lower_case(path).ends_with(".cu"), found.is_named_so, upload}});
    }

    const Recogniser& recogniser_;
    const Store& store_;
    std::map<std::string, std::vector<Candidate>> candidates_;
    std::vector<Concern> concerns_;
    std::size_t unlisted_ = 0;
};

// The folder around the whole class, with its slash, if someone zipped that and not its contents.
std::string wrapper_in(const fs::path& archive) {
    std::set<std::string> tops;
    std::set<std::string> owners;
    bool has_platform_names = false;
    visit_archive_file(archive, [&](const Entry& entry) {
        if (is_clutter(entry.path) || escapes_its_folder(entry.path)) return;
        const std::size_t inner = entry.path.find('/') + 1;
        tops.insert(entry.path.substr(0, inner));
        const std::optional<Owner> owner = owner_of(entry.path.substr(inner));
        if (owner) owners.insert(owner->id);
        has_platform_names |= owner && owner->layout != Layout::folders;
    });
    if (tops.size() != 1 || tops.begin()->empty() || owner_of(*tops.begin())->layout != Layout::folders) return "";
    return *tops.begin() == "./" || has_platform_names || owners.size() > 1 ? *tops.begin() : "";
}

}  // namespace

Roster read_class(const fs::path& submissions, const course::Course& course, const Store& store) {
    const Recogniser recogniser(course.exercises);
    Roster roster;
    std::map<std::pair<Layout, std::string>, std::pair<Student, Pile>> piles;
    std::string wrapper;
    const auto visit = [&](const Entry& entry) {
        if (escapes_its_folder(entry.path))
            return roster.concerns.push_back(
                {"refused", entry.path, "This entry of the archive lies outside its folder."});
        if (entry.path == wrapper || is_clutter(entry.path)) return;
        const std::optional<Owner> owner = owner_of(entry.path.substr(wrapper.size()));
        if (!owner)
            return roster.concerns.push_back(
                {"not-placed", entry.path,
                 "It is in no student's folder, and its name is not one of Canvas's or Moodle's."});
        auto& [student, pile] =
            piles
                .try_emplace({owner->layout, owner->id}, Student{owner->layout, owner->name, owner->id},
                             Pile(recogniser, store))
                .first->second;
        student.is_late |= owner->is_late;
        pile.add(entry, owner->file, owner->upload);
    };
    try {
        if (!fs::exists(submissions)) throw Refusal("there is no such file or folder");
        if (fs::is_directory(submissions)) {
            visit_folder(submissions, store.folder().parent_path(), visit);
        } else {
            wrapper = wrapper_in(submissions);
            visit_archive_file(submissions, visit);
        }
    } catch (const Refusal& error) {
        throw toolchain::Error(
            fmt::format("cannot read the submissions in {}: {}", submissions.string(), error.what()));
    }
    for (auto& [key, entry] : piles) roster.students.push_back(entry.second.finish(std::move(entry.first)));
    std::ranges::stable_sort(roster.students, {}, [](const Student& student) { return lower_case(student.name); });
    return roster;
}

Student read_student(const fs::path& folder, const course::Course& course, const Store& store) {
    const Recogniser recogniser(course.exercises);
    Pile pile(recogniser, store);
    visit_folder(folder, {}, [&](const Entry& entry) { pile.add(entry, entry.path, 0); });
    return pile.finish({});
}

}  // namespace structlab::grading
