"""Exported runs, and the pages of a graded class."""
import shutil
import xml.etree.ElementTree as ElementTree

from driver import HALL, HOSTILE, PHONE, ROOT, export, structlab

MANY = ROOT / "tests/browser/many.cu"


def hostile_program(scratch):
    program = scratch / "<b>&.cu"
    program.write_text(f"""#include <cstdio>
#include <string>
// {HOSTILE}
int main() {{
    std::string tag = "</text><a>&";
    std::printf("%s\\xff\\x01", "{HOSTILE}");
}}
""")
    return program


def a_lesson_can_be_stepped_through(browser, scratch):
    browser.open(export("shallow-copy", scratch / "lesson.html"))
    assert "d_mesh->heights" in browser.text("#story h2")
    assert "a kernel cannot follow this" in browser.text("#picture")
    assert browser.count_of(".mark.beat") == 3
    assert browser.text(".line:has(.role):not([aria-current])").endswith("sizeof(Mesh),2cause")
    assert browser.text(".line[aria-current]").endswith("3shows here")
    browser.click(".part", "d_mesh->heights")
    assert "float*, 8 B = host" in browser.text("#selection")
    assert "float* heights;" in browser.text(".line:has(.chosen)")
    assert "mesh.heights" in browser.text(".part.target")
    browser.press("ArrowLeft")
    assert browser.text("#place").startswith("launch") and "cannot follow" not in browser.text("#picture")
    browser.click(".line", "cudaMemcpy(d_mesh")
    assert "Sixteen bytes move" in browser.text("#story") and "heights" in browser.text(".flight")
    browser.reload()
    assert "Sixteen bytes move" in browser.text("#story")
    browser.press("s", "ArrowUp", "Enter", "Escape")
    assert browser.text("#place").startswith("cudaMalloc")
    browser.press("k", "ArrowLeft", " ")
    assert browser.text("#play") == "Pause"
    browser.until_text("#play", "Play")
    browser.click("#as-text")
    assert "✗ a kernel cannot follow this" in browser.value("document.querySelector('#words').innerText")
    dark = browser.value("getComputedStyle(document.body).color")
    browser.click("#theme")
    assert browser.value("getComputedStyle(document.body).color") != dark
    browser.press("?")
    assert "play or pause" in browser.value("document.querySelector('dialog[open]').innerText")
    browser.inspect("keys")


def the_fault_is_in_sight_and_readable_at_any_size(browser, scratch):
    page = export("array-of-structs", scratch / "tall.html")
    for size, least in (((1280, 720), 9), (PHONE, 9.5), (HALL, 12.5)):
        browser.resize(size)
        browser.open(page)
        assert browser.is_in_sight("#picture text", "cannot follow"), size
        assert browser.is_in_sight("#picture .drawing rect[stroke='var(--alarm)'][rx='3']") or size == PHONE
        assert browser.is_in_sight("#source .line[aria-current]", within="#source")
        assert browser.smallest_text("#picture .drawing") >= least, size
    browser.inspect("export")
    browser.press("+")
    browser.settle()
    assert browser.smallest_text("#picture .drawing") >= 14.5 and browser.is_in_sight("#picture text", "cannot follow")
    browser.inspect("large")
    browser.press("+")


def a_long_run_can_be_searched_and_its_arrays_opened(browser, scratch):
    browser.open(export(ROOT / "tests/programs/hard_pictures.cu", scratch / "matrix.html", "--", "matrix"))
    browser.press("Home", "d")
    assert browser.text("#place").startswith("cudaMalloc")
    while "twice runs" not in browser.text("#picture .heading"):
        browser.press("d")
    browser.enter("/", "*d_out")
    assert "float[65536]" in browser.text("#selection")
    browser.press("a")
    assert "256 never written · 1 NaN or infinite, the first at 40000" in browser.text("#array-summary")
    browser.enter("J", "512")
    browser.enter("j", "100, 7")
    browser.press("ArrowDown")
    assert browser.text("#values [aria-current]") == f"{2 * (101 * 512 + 7)}*"
    browser.resize(PHONE)
    browser.inspect("array")


def a_thread_can_be_followed_through_a_kernel(browser, scratch):
    browser.open(export(MANY, scratch / "race.html", "--", "race", "1"))
    message = browser.text("#story h2")
    browser.press("i")
    assert browser.text("#story h2") == message and "tile" in browser.text("#inside")
    browser.inspect("inside")
    browser.enter("/", "255")
    browser.press("Home")
    while "tile[own] =" not in browser.text(".line[aria-current]"):
        browser.press("ArrowRight")
    assert "tile[255] = 255" in browser.text("#story")
    browser.reload()
    assert "tile[255] = 255" in browser.text("#story")
    browser.press("d")
    assert "__syncthreads" in browser.text(".line[aria-current]")
    browser.open(scratch / "race.html", "#launch=1&block=1&thread=7")
    assert "has room only for thread 0" in browser.text("#notice")
    browser.resize(PHONE)
    browser.open(export(MANY, scratch / "race.html", "--launch", "1", "--block", "1", "--thread", "7", "--step", "2", "--", "race", "1"))
    assert browser.value("location.hash").endswith("launch=1&block=1&thread=7&visit=2")
    assert browser.smallest_text("#inside") >= 9
    browser.inspect("inside")
    browser.press("Escape")
    assert "HOST" in browser.value("document.querySelector('#memory').innerText")


def a_page_grows_no_faster_than_its_run(browser, scratch):
    for what in ("allocations", "launches", "calls"):
        pages = [export(MANY, scratch / "many.html", "--", what, count).read_text() for count in ("20", "200", "2000")[:2 if what == "calls" else 3]]
        sizes = [max(map(len, page.splitlines())) for page in pages]  # of the data alone
        assert all(larger <= 12 * smaller for smaller, larger in zip(sizes, sizes[1:])), (what, sizes)
        browser.open(scratch / "many.html")
        browser.press("End")
        assert int(browser.text("#place").split()[-1]) >= (200 if what == "calls" else 2000)


def the_users_text_stays_text(browser, scratch):
    program = hostile_program(scratch)
    browser.open(export(program, scratch / "hostile.html"))
    assert HOSTILE in browser.text("#source") and HOSTILE in browser.text("#output")
    assert "</text><a>&" in browser.text("#picture") and browser.value("document.title") == "<b>&.cu"
    browser.assert_text_stayed_text()
    drawing = export(program, scratch / "hostile.svg", "--theme", "light")
    assert "</text><a>&" in "".join(ElementTree.parse(drawing).getroot().itertext())
    browser.open(drawing)
    assert browser.count_of("parsererror") == 0


def a_program_that_does_not_compile_has_a_page(browser, scratch):
    browser.open(export("constant-constructor", scratch / "refused.html"))
    assert "dynamic initialization is not supported" in browser.value("document.querySelector('#memory').innerText")
    assert browser.count_of(".mark.role") > 0
    browser.inspect("refused")
    browser.resize(PHONE)
    browser.reload()
    assert browser.is_in_sight("#source .line", "shows here", within="#source")


def the_grading_pages_fit_a_phone_and_work_by_keyboard(browser, scratch):
    for student, answer in (("s01", "solutions/shallow-copy/others/never-frees.cu"), ("s02-" + "long" * 20, "exercises/shallow-copy/shallow-copy.cu")):
        (scratch / "class" / student).mkdir(parents=True)
        shutil.copy(ROOT / answer, scratch / "class" / student)
    out = scratch / "graded"
    structlab("grade", scratch / "class", "--out", out)
    browser.resize((390, 800))
    for page in (out / "projector.html", *(out / "feedback").iterdir(), out / "report.html"):
        browser.open(page)
        browser.value("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert browser.value("document.documentElement.scrollWidth <= document.documentElement.clientWidth"), page
        assert browser.value("[...document.querySelectorAll('a[href^=\"#\"]')].every(each => document.querySelector(each.hash))"), page
    browser.tab_to(".names a[href*=s01]")
    browser.press("Enter")
    browser.until("document.readyState + location.hash === 'complete#exercise-1'")
    assert browser.text("h1") == "s01"
    browser.tab_to("a[href^='#line-']")
    browser.press("Enter")
    browser.until("document.querySelector('details').open")
    assert "cudaMalloc" in browser.text("mark:target")


TESTS = (a_lesson_can_be_stepped_through, the_fault_is_in_sight_and_readable_at_any_size, a_long_run_can_be_searched_and_its_arrays_opened,
         a_thread_can_be_followed_through_a_kernel, a_page_grows_no_faster_than_its_run, the_users_text_stays_text,
         a_program_that_does_not_compile_has_a_page, the_grading_pages_fit_a_phone_and_work_by_keyboard)
