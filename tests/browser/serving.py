"""`structlab serve`. Every request here goes to a server that the test has started, on the loopback address."""
import contextlib
import http.client
import http.server
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

from course_site import small_course, web_server
from driver import HALL, HOSTILE, PHONE, ROOT, structlab
from runs import MANY, hostile_program


class Server:
    def __init__(self, process):
        self.port, self.token = next(found.groups() for line in process.stdout if (found := re.search(r"127\.0\.0\.1:(\d+)/\?token=(\w+)", line)))
        self.address = f"http://127.0.0.1:{self.port}/?token={self.token}"

    def request(self, target, method="GET", body=None, headers=()):
        """With the token, unless the headers give another."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", int(self.port))) as connection:
            connection.request(method, target, body, {"X-Structlab-Token": self.token, **dict(headers)})
            response = connection.getresponse()
            return response.status, response.read(), response.headers

    def status(self, *arguments, **more):
        return self.request(*arguments, **more)[0]

    def first_reply_to(self, data):
        with socket.create_connection(("127.0.0.1", int(self.port))) as connection, contextlib.suppress(ConnectionError):
            connection.sendall(data)
            return connection.recv(12)
        return b""


@contextlib.contextmanager
def serving(scratch, workspace, *arguments):
    command = [sys.argv[1], "serve", "--port", "0", "--workspace", workspace, "--course", small_course(scratch), *arguments]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def proxy_to(server, prefix):
    """It takes the prefix off and passes Host on, as JupyterHub's does."""
    class Proxy(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix + "/"):
                return self.send_error(404)
            status, body, headers = server.request(self.path.removeprefix(prefix), self.command, headers={"X-Structlab-Token": "", **self.headers})
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    return web_server(Proxy)


def an_exercise_is_followed_from_a_failing_save_to_a_pass(browser, scratch):
    workspace = scratch / "workspace"
    with serving(scratch, workspace) as server, proxy_to(server, "/user/s01/proxy/8642") as proxy:
        browser.open(f"{proxy}/user/s01/proxy/8642/?token={server.token}", "#lesson=shallow-copy")
        browser.press("2", "e")
        browser.until("!!document.querySelector('#verdict[data-outcome=untouched]')")
        assert "host address" not in browser.text("#verdict") and browser.count_of(".criterion") > 0
        answer = Path(browser.text("#path"))
        assert answer.is_relative_to(workspace)

        answer.write_text(answer.read_text() + f"// {HOSTILE}\n")
        browser.until("!!document.querySelector('#verdict[data-outcome=wrong]')")
        assert "host address" in browser.text("#verdict h2") and "cudaMemcpy" in browser.text(".line:has(.role) ~ .line:has(.role)")
        assert HOSTILE in browser.text(".listing")
        browser.assert_text_stayed_text()
        browser.press("h")
        browser.until_text("#hints", "Hint 1 of 3")
        for size in (PHONE, HALL):
            browser.resize(size)
            browser.inspect("exercise")
        browser.press("r")
        browser.until_text("#picture", "cannot follow")

        shutil.copy(ROOT / "solutions/shallow-copy/shallow-copy.cu", answer)
        browser.until_text("#story", "No mistakes")
        browser.press("e")
        browser.until_text("#why", "staged has the same numbers")
        assert "Passed" in browser.text("#verdict")
        browser.inspect("passed")
        browser.press("m")
        browser.until_text("#sheet", "1 of 1 exercises passed")
        browser.open(server.address, "#lesson=shallow-copy")
        browser.press("k")
        assert "You predicted this" in browser.text("#story")
        browser.open("about:blank#left")
    listed = structlab("list", "--workspace", workspace, "--course", small_course(scratch)).stdout
    assert re.search("shallow-copy.*passed|passed.*shallow-copy|✓.*shallow-copy", listed), listed


def a_program_follows_its_saves_and_any_thread_can_be_entered(browser, scratch):
    program = hostile_program(scratch)
    with serving(scratch, scratch / "unused", program, "--", "race", "1") as server:
        browser.open(server.address)
        browser.until_text("#output", HOSTILE)
        assert browser.text("h1") == str(program)
        browser.assert_text_stayed_text()
        shutil.copy(MANY, program)
        browser.until_text("#story h2", "tile")
        browser.open(server.address, "#program=0&launch=1&block=1&thread=77&visit=99")
        browser.until_text("#story h2", "Thread 77")
        browser.press("ArrowDown")
        browser.until_text("#story h2", "Thread 78")
        browser.enter("/", "256")
        browser.until_text("#notice", "Not shown")
        assert "256" in browser.text("#notice")
        browser.open("about:blank#left")
    assert [each["params"]["entry"]["text"].count("400") for each in browser.errors] == [1]
    browser.errors.clear()


def the_server_keeps_its_guards(browser, scratch):
    workspace = scratch / "guarded"
    with serving(scratch, workspace, "--proxy-host", "hub.example") as server, serving(scratch, workspace) as other:
        page, question, change = f"/?token={server.token}", "/?ask=progress", "/?ask=predict&lesson=shallow-copy&choice=1"
        assert server.status(page) == server.status(question) == server.status("/any/prefix" + page) == 200

        listening = [line.split()[1] for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()
                     if line.split()[1].endswith(f":{int(server.port):04X}") and line.split()[3] == "0A"]
        assert listening == [f"0100007F:{int(server.port):04X}"]
        taken = structlab("serve", "--port", server.port, check=False)
        assert taken.returncode == 2 and "in use" in taken.stderr

        assert len(server.token) == 48 and server.token != other.token
        for token in ("", other.token, server.token[:-1], server.token + "0"):
            status, body, _ = server.request("/?token=" + token)
            assert status == 403 and b"paste its token" in body and len(body) < 2000
            assert server.status(question, headers={"X-Structlab-Token": token}) == 403
            assert server.status(f"{change}&token={server.token}", "POST", headers={"X-Structlab-Token": token}) == 403
        assert "Set-Cookie" not in server.request(page)[2] and "Access-Control-Allow-Origin" not in server.request(question)[2]

        for headers in ({"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {"Origin": f"http://127.0.0.1:{other.port}"},
                        {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
                        {"Host": "elsewhere.example"}, {"Host": "localhost.elsewhere.example"}):
            assert {server.status(page, headers=headers), server.status(question, headers=headers), server.status(change, "POST", headers=headers)} == {403}, headers
        assert server.status(page, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}) == 200
        hub = {"Host": "hub.example", "Origin": "https://hub.example"}
        assert server.status(question, headers=hub) == 200 and other.status(question, headers=hub) == 403

        secret = scratch / "secret.cu"
        secret.write_text("// not to be served\n")
        for target in (str(secret), "/../../.." + str(secret), "/%2e%2e/secret.cu", "/index.html", "/exercises/shallow-copy/criteria.cpp"):
            assert server.status(f"{target}?token={server.token}") == 404, target
        for asked in (f"run&program={secret}", "state&program=0", f"state&lesson={secret}", "solution&lesson=../../secret", "run&lesson=../..&tab=broken", "file"):
            status, body, _ = server.request("/?ask=" + asked)
            assert status == 400 and b"not to be served" not in body, asked

        post = f"POST {change} HTTP/1.1\r\nHost: localhost\r\nX-Structlab-Token: {server.token}\r\n".encode()
        for rest in (b"Content-Length: 13\r\n\r\nint main() {}", b"Content-Length: 9999999999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"):
            assert server.first_reply_to(post + rest) == b"HTTP/1.1 413", rest
        assert server.status(change, "PUT") == server.status(page, "POST") == 405
        assert server.status(change) == server.status("/?ask=predict&lesson=shallow-copy&choice=9", "POST") == 400
        assert server.status(page + "&" + "x" * 10_000) == 414
        for rest in (b"Long: " + b"x" * 10_000 + b"\r\n\r\n", b"Many: x\r\n" * 200 + b"\r\n", b"x" * 1_000_000):
            assert server.first_reply_to(post + rest) in (b"HTTP/1.1 400", b"")

        assert not workspace.exists()
        assert json.loads(server.request(change, "POST")[1])["predictions"] == {"shallow-copy": 1}

        browser.open(f"http://127.0.0.1:{server.port}/")
        browser.inspect("token")
        browser.call("Input.insertText", text=server.token)
        browser.press("Enter")
        browser.until_text("#chapters", "begun")
        assert [each["params"]["entry"]["text"].count("403") for each in browser.errors] in ([1], [1, 1])
        browser.errors.clear()


TESTS = (an_exercise_is_followed_from_a_failing_save_to_a_pass, a_program_follows_its_saves_and_any_thread_can_be_entered,
         the_server_keeps_its_guards)
