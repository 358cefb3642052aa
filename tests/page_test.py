#!/usr/bin/env python3
"""page_test.py STRUCTLAB [PART_OF_A_NAME...]: runs the tests of tests/browser in Chromium.

STRUCTLAB_AXE names axe-core's axe.min.js. STRUCTLAB_SCREENSHOTS names a folder for pictures of each kind of page."""
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "browser"))

import course_site
import driver
import runs
import serving


def main():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        print("skipped: Chromium is not installed")
        return 77
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = driver.Browser(program, Path(folder) / "profile")
        try:
            for test in runs.TESTS + course_site.TESTS + serving.TESTS:
                if any(part in test.__name__ for part in sys.argv[2:] or [""]):
                    print(test.__name__.replace("_", " "), flush=True)
                    browser.resize(driver.HALL)
                    test(browser, Path(folder))
                    assert not browser.errors, browser.errors
        finally:
            browser.process.terminate()
            browser.process.wait()
    if not driver.AXE.exists():
        print("skipped: the check of accessibility, because STRUCTLAB_AXE does not name axe.min.js; the rest passed")
        return 77
    return 0


sys.exit(main())
