// Editing in the window, without the window: drafts, the user's own editor, and giving up a check.
#include <future>

#include "base/cancellation.h"
#include "base/parallel.h"
#include "tests/support/support.h"
#include "viewer/draft.h"
#include "viewer/own_editor.h"

namespace structlab::tests {

using viewer::Draft;

TEST_CASE("A draft is saved as its file was: line ends, mark, bytes, link and permissions", "[editing]") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "a.cu";
    write_file(file, "\xEF\xBB\xBF// caf\xE9\r\nint a;\r\n");
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(file, scratch.path() / "link.cu");
    Draft draft(scratch.path() / "link.cu");
    CHECK((draft.text == "// caf\xE9\nint a;\n" && !draft.is_unsaved()));
    draft.text += "int b;\n";
    draft.save();
    CHECK(read_file(file) == "\xEF\xBB\xBF// caf\xE9\r\nint a;\r\nint b;\r\n");
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK((fs::is_symlink(draft.path()) && !draft.is_unsaved() && !draft.look()));
}

TEST_CASE("An outside change is picked up, and a conflict loses neither side", "[editing]") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "a.cu";
    write_file(file, "first\n");
    Draft draft(file);
    write_file(file, "second\n");
    CHECK((draft.look() && draft.text == "second\n" && draft.conflict().empty()));

    draft.text = "mine\n";
    write_file(file, "second\r\n");  // other line ends alone are no conflict
    CHECK((draft.look() && draft.text == "mine\n" && draft.conflict().empty()));
    write_file(file, "theirs\n");
    draft.save();
    CHECK((read_file(file) == "theirs\n" && draft.text == "theirs\n"));
    CHECK(read_file(draft.conflict()) == "mine\r\n");
    CHECK(read_file(draft.take_mine_back()) == "theirs\n");
    CHECK((read_file(file) == "mine\n" && draft.conflict().empty()));

    draft.text = "mine again\n";
    write_file(file, std::string("\0binary", 7));
    CHECK_THROWS_WITH(draft.save(), ContainsSubstring("binary file"));
    write_file(file, "theirs again\n");
    draft.look();
    CHECK((read_file(scratch.path() / "a.cu.mine") == "mine\r\n" && read_file(draft.conflict()) == "mine again\n"));
    fs::remove(file);
    draft.save();
    CHECK(read_file(file) == "theirs again\n");
}

TEST_CASE("Each editor is told the line in its own way", "[editing]") {
    using Words = std::vector<std::string>;
    CHECK(viewer::editor_arguments("/usr/bin/code --wait", "/a b.cu", 7) == Words{"--goto", "/a b.cu:7"});
    CHECK(viewer::editor_arguments("vim", "/a.cu", 7) == Words{"+7", "/a.cu"});
    CHECK(viewer::editor_arguments("subl", "/a.cu", 7) == Words{"/a.cu:7"});
}

TEST_CASE("Cancelling one job ends its commands, and no other's", "[editing]") {
    const std::stop_source stop;
    auto job = std::async(std::launch::async, [&] {
        const base::Cancellable cancellable(stop.get_token());
        base::in_parallel(2, 2, [](std::size_t) { base::run_command({.arguments = {"sh", "-c", "sleep 600; true"}}); });
    });
    stop.request_stop();
    CHECK(base::run_command({.arguments = {"echo", "on"}}).output == "on\n");
    CHECK_THROWS_WITH(job.get(), "cancelled");
}

}  // namespace structlab::tests
