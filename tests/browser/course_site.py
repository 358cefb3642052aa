"""`structlab export site`, on a course of three lessons; with STRUCTLAB_ALL_TESTS, on the built-in one too."""
import base64
import contextlib
import functools
import http.server
import json
import os
import re
import shutil
import threading
import zlib

from driver import HALL, HOSTILE, PHONE, ROOT, export, structlab

ODD = "odd #name&"


@functools.cache
def small_course(scratch):
    course = scratch / "course"
    for part in ("lessons/shallow-copy", "lessons/constant-constructor", "exercises/shallow-copy", "solutions/shallow-copy"):
        shutil.copytree(ROOT / part, course / part)
    shutil.copytree(ROOT / "lessons/shallow-copy", course / "lessons" / ODD)
    text = json.dumps(HOSTILE)
    (course / "lessons" / ODD / "lesson.toml").write_text(
        f'number = 99\nfinding = "host-pointer-in-kernel"\n'
        + "".join(f"{key} = {text}\n" for key in ("title", "chapter", "situation", "question", "fix", "on_real_gpu"))
        + f'[[other_fixes]]\ntext = {text}\n[[captions]]\nrun = "broken"\nstep = "kernel"\ntext = {text}\n'
        + "".join(f"[[choices]]\ntext = {text}\nreply = {text}\nright = {right}\n" for right in ("true", "false", "false")))
    return course


@functools.cache
def small_site(scratch):
    structlab("export", "site", "--out", scratch / "a site", "--course", small_course(scratch))
    return scratch / "a site"


@contextlib.contextmanager
def web_server(handler):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    server.handle_error = lambda *_: None  # the browser leaves pages without waiting for answers
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def all_data_of(site):
    packs = [pack for file in site.rglob("*.*") for pack in re.findall(r"[A-Za-z0-9+/]{200,}=*", file.read_text())]
    return [json.loads(zlib.decompress(base64.b64decode(pack))) for pack in packs]


def a_lesson_by_touch_on_a_phone(browser, scratch):
    site = small_site(scratch)
    browser.resize(PHONE)
    browser.requests.clear()
    browser.open(site / "index.html")
    browser.value("localStorage.clear()")
    browser.inspect("map")
    browser.click(".stop[href*=shallow-copy]")
    browser.until_text("#question", "where does the device's copy")
    browser.click(".choice", "To a device copy")
    assert browser.text("#reply").startswith("Not quite. cudaMemcpy takes")
    browser.inspect("predict")
    browser.click("#next")
    browser.until_text("#place", "0 / ")
    assert browser.value("document.querySelector('#printed').hidden")
    buttons = [browser.box(each) for each in ("#back", "#play", "#forward", "#onward")]
    assert all(box["height"] >= 44 and box["width"] >= 44 and box["bottom"] <= PHONE[1] for box in buttons), buttons
    for _ in range(30):
        if "cannot follow" in browser.text("#picture"):
            break
        browser.click_at(buttons[2]["x"] + 5, buttons[2]["y"] + 5)
        assert buttons == [browser.box(each) for each in ("#back", "#play", "#forward", "#onward")]
    assert "not what you predicted" in browser.text("#story") and browser.is_in_sight("#picture text", "cannot follow")
    browser.inspect("broken")
    browser.click("#enter")
    assert "heights" in browser.text("#inside") and "m->heights" in browser.text(".line[aria-current]")
    browser.click("#onward")
    browser.until_text("#onward", "Compare")
    browser.click("#key")
    assert "stays on the device" in browser.text("#story")
    browser.click("#onward")
    browser.until_text("#sheet", "On a real GPU")
    browser.inspect("compare")
    assert browser.smallest_text(".half .drawing") >= 9.5
    browser.click("#next")
    browser.until_text("#sheet", "Mend clean()")
    assert browser.value("decodeURIComponent(document.querySelector('[download]').href.split(',')[1])") == (ROOT / "exercises/shallow-copy/shallow-copy.cu").read_text()
    browser.inspect("starter")
    browser.open(site / "index.html")
    assert "1 of 3 lessons done" in browser.text("#sheet") and "done ✓" in browser.text(".stop[href*=shallow-copy]")
    assert all(each.startswith((site.as_uri(), "data:", "about:")) for each in browser.requests), browser.requests


def a_lesson_by_keyboard_alone_from_a_web_server(browser, scratch):
    class Files(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    small_site(scratch)
    with web_server(functools.partial(Files, directory=scratch)) as address:
        browser.open(address + "/a%20site/")
        browser.inspect("map")
        browser.tab_to(".stop[href*=shallow-copy]")
        browser.press("Enter")
        browser.until_text("#question", "where does")
        browser.press("2")
        assert browser.text("#reply").startswith("✓ Yes")
        browser.inspect("predict")
        browser.press("Enter")
        browser.until_text("#place", "0 / ")
        for _ in range(30):
            if "cannot follow" not in browser.text("#picture"):
                browser.press("Enter")
        assert "You predicted this" in browser.text("#story")
        browser.reload()
        assert "You predicted this" in browser.text("#story")
        browser.inspect("broken")
        browser.press("Enter")
        browser.until_text("#onward", "Compare")
        browser.press("k", "i", "ArrowDown", "End")
        assert browser.text("#story h2").startswith("Thread 1 ")
        browser.press("Escape", "Enter")
        browser.until_text("#sheet", "On a real GPU")
        assert "staged" in browser.text(".line.added")
        browser.inspect("compare")
        assert browser.is_in_sight(".half text", "cannot follow", within=".memory")
        browser.press("Enter")
        browser.until_text("#sheet", "Mend clean()")
        browser.inspect("starter")
        browser.open(address + "/a%20site/", "#lesson=constant-constructor&tab=compare")
        assert "dynamic initialization" in browser.text(".half") and "DEVICE" in browser.text(".half + .half")

        browser.value(f"localStorage['structlab.progress /a%20site/'] = {json.dumps((ROOT / 'tests/formats/browser-progress-1.json').read_text())}")
        browser.open(address + "/a%20site/")
        assert "done ✓" in browser.text(".stop[href*=shallow-copy]") and "begun" in browser.text(".stop[href*=constant]")
        assert browser.value("document.querySelector('#next').hash") == "#lesson=constant-constructor"


def a_lesson_goes_on_inside_its_kernel(browser, scratch):
    browser.open(export("member-array", scratch / "member.html"))
    assert "Press I" in browser.text("#story")
    browser.press("i")
    assert browser.text("#story h2") == "Thread 0 has run line 10"
    browser.press("ArrowRight", "ArrowRight")
    assert "The first price goes in slot 0" in browser.text("#story") and "This warp writes .prices[0]" in browser.text("#story")
    browser.press("k")
    assert "past the end" in browser.text("#story h2")


def an_instructors_text_stays_text(browser, scratch):
    browser.open(small_site(scratch) / "index.html")
    assert HOSTILE in browser.text("#chapters section:last-child h2")
    browser.click(".stop", "onerror")
    browser.until_text("#question", HOSTILE)
    for keys, part in (("1", "#reply"), ("b", "#title"), ("k", "#story"), ("c", "#sheet")):
        browser.press(keys)
        browser.until_text(part, HOSTILE)
        browser.until("!!document.querySelector('#reply, #run:not([hidden]), .half')")
        browser.settle()
        browser.assert_text_stayed_text()


def a_site_has_no_solution_and_replaces_only_itself(browser, scratch):
    site = small_site(scratch)
    data = json.dumps(all_data_of(site))
    assert "Mend clean()" in data and "Sixteen bytes move" in data
    written = (ROOT / "exercises/shallow-copy/exercise.toml").read_text()
    for secret in ("Start with Recording staged", "staged has the same numbers"):
        assert secret in written and secret not in data
    shown = "".join("".join(line[::2]) for each in all_data_of(site) for stop in each.get("course", {}).get("stops", [])
                    for file in (stop["exercise"] or {}).get("files", []) for line in file["lines"])
    assert "clean(" in shown and "staged.noise" not in shown + data and str(scratch) not in data

    (site / "runs/gone.broken.js").write_text('receiveRun("");\n')
    (site / "CNAME").write_text("kept")
    shutil.copytree(ROOT / "exercises/shallow-copy", scratch / "lab/exercises/shallow-copy")
    again = shutil.copytree(site, scratch / "again")
    structlab("export", "site", "--out", again, "--course", scratch / "lab")
    assert sorted(each.name for each in again.rglob("*")) == ["CNAME", "index.html", "runs"]
    refused = structlab("export", "site", "--out", scratch / "lab", check=False)
    assert refused.returncode == 2 and "not from `export site`, such as exercises" in refused.stderr
    assert "cannot make the folder" in structlab("export", "site", "--out", site / "CNAME/site", check=False).stderr


def the_whole_course_is_small_and_every_page_opens(browser, scratch):
    structlab("export", "site", "--out", scratch / "whole")
    assert sum(file.stat().st_size for file in (scratch / "whole").rglob("*")) < 15_000_000
    for size in (PHONE, HALL):
        browser.resize(size)
        for lesson in sorted(each.parent.name for each in ROOT.glob("lessons/*/lesson.toml")):
            for tab in ("predict", "compare", "exercise", "fixed", "broken"):
                browser.open(scratch / "whole/index.html", f"#lesson={lesson}&tab={tab}")
                browser.press("k", "i", "End")
                assert browser.text("#notice") == "", (lesson, tab, browser.text("#notice"))
                assert browser.value("document.documentElement.scrollWidth") <= size[0], (lesson, tab)


TESTS = (a_lesson_by_touch_on_a_phone, a_lesson_by_keyboard_alone_from_a_web_server, a_lesson_goes_on_inside_its_kernel, an_instructors_text_stays_text,
         a_site_has_no_solution_and_replaces_only_itself,
         *[the_whole_course_is_small_and_every_page_opens] * ("STRUCTLAB_ALL_TESTS" in os.environ))
