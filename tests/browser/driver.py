"""Chromium, driven with real keys and clicks, and what the tests of pages share."""
import base64
import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOSTILE = "</script><script>window.broken = 1</script><img src=x onerror='window.broken = 1'><!-- &amp; PAGE_DATA"
AXE = Path(os.environ.get("STRUCTLAB_AXE", "axe.min.js"))
PHONE, HALL = (390, 844), (1920, 1080)
CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32}


def structlab(*arguments, check=True):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run([sys.argv[1], *arguments], env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stderr
    return done


def export(what, file, *more):
    structlab("view", what, "--export", file, *more)
    return file


class Browser:
    """The DevTools protocol, over the pipes 3 and 4."""

    def __init__(self, program, profile):
        its_input, self.commands = os.pipe()
        self.replies, its_output = os.pipe()
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 "--no-proxy-server", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags],
                                        stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.unread, self.count, self.session, self.errors, self.requests = b"", 0, {}, [], []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = {"sessionId": self.call("Target.attachToTarget", flatten=True, **target)["sessionId"]}
        for domain in ("Runtime", "Log", "Network"):
            self.call(domain + ".enable")

    def call(self, method, **params):
        self.count += 1
        unsent = json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode() + b"\0"
        while unsent:
            unsent = unsent[os.write(self.commands, unsent):]
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.replies, 1 << 20)
                assert more, "the browser has gone"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded"):
                self.errors.append(message)
            if message.get("method") == "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
            if message.get("id") == self.count:
                return message.get("result", {})

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True).get("result", {}).get("value")

    def text(self, selector):
        return self.value(f"document.querySelector({selector!r})?.textContent") or ""

    def count_of(self, selector):
        return self.value(f"document.querySelectorAll({selector!r}).length")

    def until(self, condition, seconds=240):
        end = time.monotonic() + seconds
        while not self.value(condition):
            assert time.monotonic() < end, f"{condition} never held. The page says: {self.value('document.body.innerText')}"
            time.sleep(0.1)

    def until_text(self, selector, wanted):
        self.until(f"document.querySelector({selector!r})?.textContent.includes({wanted!r})")

    def settle(self):
        self.until("document.readyState === 'complete' && !document.body?.hasAttribute('aria-busy')")
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, page, place=""):
        self.value("window.isOld = true")
        self.call("Page.navigate", url="about:blank")
        self.until("!window.isOld")
        self.call("Page.navigate", url=(page if isinstance(page, str) else page.as_uri()) + place)
        self.until("location.href !== 'about:blank'")
        self.settle()

    def reload(self):
        self.open(self.value("location.href"))

    def resize(self, size):
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1, mobile=size == PHONE)

    def press(self, *keys):
        for key in keys:
            more = {"windowsVirtualKeyCode": CODES.get(key, 0), "text": {"Enter": "\r", " ": " "}.get(key, "")}
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, **more)

    def enter(self, key, text):
        self.press(key)
        self.call("Input.insertText", text=text)
        self.press("Enter")

    def tab_to(self, selector):
        for _ in range(80):
            self.press("Tab")
            if self.value(f"document.activeElement.matches({selector!r})"):
                return
        raise AssertionError(f"Tab never reaches {selector}")

    def box(self, selector):
        return self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def click(self, selector, containing=""):
        self.click_at(*self.value(f"""(() => {{
            const found = [...document.querySelectorAll({selector!r})].find(each => each.textContent.includes({containing!r}));
            found.scrollIntoView({{block: "nearest"}});
            const box = found.getBoundingClientRect();
            return [box.x + 20, box.y + box.height / 2];
        }})()"""))

    def is_in_sight(self, selector, containing="", within="#memory"):
        return self.value(f"""(() => {{
            const found = [...document.querySelectorAll({selector!r})].find(each => each.textContent.includes({containing!r}));
            const [inner, outer] = [found, document.querySelector({within!r})].map(each => each.getBoundingClientRect());
            const heading = document.querySelector({within!r} + " .heading")?.getBoundingClientRect().height ?? 0;
            return inner.top >= outer.top + heading - 1 && inner.bottom <= Math.min(outer.bottom, innerHeight) + 1;
        }})()""")

    def smallest_text(self, selector):
        return self.value(f"""Math.min(...[...document.querySelectorAll({selector!r} + " text")].map(
            each => each.getAttribute("font-size") * each.getScreenCTM().a))""")

    def assert_text_stayed_text(self):
        assert self.value("[window.broken ?? 0, document.querySelectorAll('img, b, svg a').length, document.scripts.length]") == [0, 0, 2]

    def inspect(self, name):
        """Nothing is cut off or sticks out, and axe-core finds nothing serious. A phone is tried light, and the rest dark."""
        self.settle()
        width = self.value("document.documentElement.clientWidth")
        assert self.value("document.documentElement.scrollWidth") <= width, name
        wide = self.value("[...document.querySelectorAll('.listing, #steps, #tools, #memory, header')]"
                          ".filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.id || each.className)")
        assert not wide, (name, wide)
        folder = os.environ.get("STRUCTLAB_SCREENSHOTS")
        for is_light in (False, True) if folder else (width < 800,):
            was_light = self.value("document.documentElement.classList.contains('light')")
            self.value(f"document.documentElement.classList.toggle('light', {json.dumps(is_light)})")
            if folder:
                Path(folder, f"{name}-{'phone' if width < 800 else 'wide'}-{'light' if is_light else 'dark'}.png").write_bytes(
                    base64.b64decode(self.call("Page.captureScreenshot")["data"]))
            if AXE.exists():
                if not self.value("!!window.axe"):
                    self.value(AXE.read_text())
                found = self.value("""axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
                    .filter(each => /serious|critical/.test(each.impact))
                    .map(each => [each.id, each.nodes.slice(0, 3).map(node => node.html + node.failureSummary)]))""")
                assert found == [], (name, found)
            self.value(f"document.documentElement.classList.toggle('light', {json.dumps(was_light)})")
