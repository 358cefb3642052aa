#!/usr/bin/env python3
"""page_test.py STRUCTLAB [SCREENSHOT.png]: opens exported pages in Chromium, and drives them with real keys and clicks."""
import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOSTILE = "</script><script>window.broken = 1</script><img src=x onerror='window.broken = 1'><!-- &amp; RUN_DATA"


class Browser:
    """Chromium's DevTools protocol, over the pipes 3 and 4."""

    def __init__(self, program, profile):
        its_input, self.commands = os.pipe()
        self.replies, its_output = os.pipe()
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
                 "--remote-debugging-pipe", "--window-size=1440,900", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags],
                                        stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.unread, self.count, self.session, self.errors = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = {"sessionId": self.call("Target.attachToTarget", flatten=True, **target)["sessionId"]}
        self.call("Runtime.enable")
        self.call("Log.enable")

    def call(self, method, **params):
        self.count += 1
        os.write(self.commands, json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.replies, 1 << 20)
                assert more, "the browser has gone"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded"):
                self.errors.append(message)
            if message.get("id") == self.count:
                return message["result"]

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def text(self, selector):
        return self.value(f"document.querySelector({selector!r}).textContent")

    def open(self, page):
        self.call("Page.navigate", url=page.as_uri())
        while self.value("document.readyState + location.href") != "complete" + page.as_uri():
            time.sleep(0.05)

    def press(self, key, **more):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, **more)

    def click(self, selector, containing=""):
        x, y = self.value(f"""(() => {{
            const found = [...document.querySelectorAll({selector!r})].find(each => each.textContent.includes({containing!r}));
            found.scrollIntoView({{block: "nearest"}});
            const box = found.getBoundingClientRect();
            return [box.x + 20, box.y + box.height / 2];
        }})()""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


def export(what, file, *more):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    subprocess.run([sys.argv[1], "view", what, "--export", file, *more], check=True, env=environment)
    return file


def a_lesson_can_be_stepped_through(browser, scratch):
    browser.open(export("shallow-copy", scratch / "lesson.html"))
    assert "d_mesh->heights" in browser.text("#story h2")
    assert "a kernel cannot follow this" in browser.text("#drawing")
    assert browser.value("document.querySelectorAll('.mark.beat').length") == 3
    browser.click(".part", "d_mesh->heights")
    assert "float*, 8 B = host" in browser.text("#selection")
    assert "float* heights;" in browser.value("document.querySelector('.mark.chosen').parentNode.textContent")
    assert "mesh.heights" in browser.text(".part.target")
    if len(sys.argv) > 2:
        Path(sys.argv[2]).write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
    browser.press("ArrowLeft")
    assert browser.text("#place").startswith("launch") and "cannot follow" not in browser.text("#drawing")
    browser.click(".line", "cudaMemcpy(d_mesh")
    assert "Sixteen bytes move" in browser.text("#story") and "heights" in browser.text(".flight")
    browser.press("k")
    browser.click("#as-text")
    assert "✗ a kernel cannot follow this" in browser.value("document.querySelector('#words').innerText")
    dark = browser.value("getComputedStyle(document.body).color")
    browser.click("#theme")
    assert browser.value("getComputedStyle(document.body).color") != dark


def a_long_run_can_be_searched_and_its_arrays_opened(browser, scratch):
    page = scratch / "matrix.html"
    subprocess.run([sys.argv[1], "view", "--export", page, ROOT / "tests/programs/hard_pictures.cu", "--", "matrix"], check=True)
    browser.open(page)
    browser.press("Home")
    browser.press("d")
    assert browser.text("#place").startswith("cudaMalloc")
    while "twice runs" not in browser.text("#status"):
        browser.press("d")

    def enter(key, text):
        browser.press(key)
        browser.call("Input.insertText", text=text)
        browser.press("Enter", windowsVirtualKeyCode=13, text="\r")

    enter("/", "*d_out")
    assert "float[65536]" in browser.text("#selection")
    browser.press("a")
    assert "256 never written · 1 NaN or infinite, the first at 40000" in browser.text("#array-summary")
    enter("J", "512")
    enter("j", "100, 7")
    browser.press("ArrowDown")
    assert browser.text("#values [aria-current]") == f"{2 * (101 * 512 + 7)}*"
    if len(sys.argv) > 2:
        Path(sys.argv[2]).with_suffix(".array.png").write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))


def the_users_text_stays_text(browser, scratch):
    program = scratch / "<b>&.cu"
    program.write_text(f"""#include <cstdio>
#include <string>
// {HOSTILE}
int main() {{
    std::string tag = "</text><a>&";
    std::printf("%s\\xff\\x01", "{HOSTILE}");
}}
""")
    browser.open(export(program, scratch / "hostile.html"))
    assert HOSTILE in browser.text("#source") and HOSTILE in browser.text("#output")
    assert "</text><a>&" in browser.text("#drawing") and browser.value("document.title") == "<b>&.cu"
    assert browser.value("[window.broken ?? 0, document.querySelectorAll('img, b, a').length, document.scripts.length]") == [0, 0, 2]
    drawing = export(program, scratch / "hostile.svg", "--theme", "light")
    assert "</text><a>&" in "".join(ElementTree.parse(drawing).getroot().itertext())
    browser.open(drawing)
    assert browser.value("document.querySelectorAll('parsererror').length") == 0


def a_program_that_does_not_compile_has_a_page(browser, scratch):
    browser.open(export("constant-constructor", scratch / "refused.html"))
    assert "dynamic initialization is not supported" in browser.value("document.querySelector('main').innerText")
    assert browser.value("document.querySelectorAll('.mark.beat').length") > 0


def the_grading_pages_fit_a_phone_and_work_by_keyboard(browser, scratch):
    for student, answer in (("s01", "solutions/shallow-copy/others/never-frees.cu"), ("s02-" + "long" * 20, "exercises/shallow-copy/shallow-copy.cu")):
        (scratch / "class" / student).mkdir(parents=True)
        shutil.copy(ROOT / answer, scratch / "class" / student)
    out = scratch / "graded"
    subprocess.run([sys.argv[1], "grade", scratch / "class", "--out", out], check=True, capture_output=True)
    browser.call("Emulation.setDeviceMetricsOverride", width=390, height=800, deviceScaleFactor=1, mobile=False)
    for page in (out / "projector.html", *(out / "feedback").iterdir(), out / "report.html"):
        browser.open(page)
        browser.value("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert browser.value("document.documentElement.scrollWidth <= document.documentElement.clientWidth"), page
        assert browser.value("[...document.querySelectorAll('a[href^=\"#\"]')].every(each => document.querySelector(each.hash))"), page

    def tab_to(selector):
        for _ in range(60):
            browser.press("Tab", windowsVirtualKeyCode=9)
            if browser.value(f"document.activeElement.matches({selector!r})"):
                return
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to(".names a[href*=s01]")
    browser.press("Enter", windowsVirtualKeyCode=13, text="\r")
    while browser.value("document.readyState + location.hash") != "complete#exercise-1":
        time.sleep(0.05)
    assert browser.text("h1") == "s01"
    tab_to("a[href^='#line-']")
    browser.press("Enter", windowsVirtualKeyCode=13, text="\r")
    while not browser.value("document.querySelector('details').open"):
        time.sleep(0.05)
    assert "cudaMalloc" in browser.text("mark:target")


def main():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        print("skipped: Chromium is not installed")
        return 77
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = Browser(program, Path(folder) / "profile")
        try:
            for test in (a_lesson_can_be_stepped_through, a_long_run_can_be_searched_and_its_arrays_opened, the_users_text_stays_text,
                         a_program_that_does_not_compile_has_a_page, the_grading_pages_fit_a_phone_and_work_by_keyboard):
                test(browser, Path(folder))
                assert not browser.errors, browser.errors
        finally:
            browser.process.terminate()
            browser.process.wait()
    print("the pages work")
    return 0


sys.exit(main())
