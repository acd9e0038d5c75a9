"""Chromium, Firefox and WebKit as Debian ships them, behind the few WebDriver commands needed.

Playwright drives only its own builds of the last two, and Debian has no geckodriver. So Firefox is
spoken to in Marionette, which carries the same commands.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import requests

from tests import needs
from tests.browser import QUIET_FLAGS

PATIENCE_SECONDS = 60
# By name in Marionette, with the address in WebDriver.
COMMANDS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "AddCookie": "cookie",
    "SetWindowRect": "window/rect",
}
# Without names, Firefox cannot call home.
FIREFOX_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}


def until(attempt, failure=AssertionError):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(failure):
            return attempt()
        time.sleep(0.05)
    return attempt()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def _running(command, folder, output=subprocess.DEVNULL, **variables):
    own = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    environment = own | {"HOME": str(folder)} | variables
    process = psutil.Popen(command, env=environment, stdout=output, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        family = [process, *process.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.terminate()
        for member in psutil.wait_procs([process], timeout=10)[1]:
            member.kill()


def _webdriver(port, capabilities):
    http = requests.Session()
    http.trust_env = False

    def post(path, body):
        answer = http.post(f"http://127.0.0.1:{port}/{path}", json=body, timeout=PATIENCE_SECONDS)
        assert answer.ok, answer.text
        return answer.json()["value"]

    wishes = {"capabilities": {"alwaysMatch": capabilities}}
    session = until(lambda: post("session", wishes), requests.ConnectionError)["sessionId"]
    return lambda command, **body: post(f"session/{session}/{COMMANDS[command]}", body)


@contextmanager
def chromium(folder):
    port = _free_port()
    flags = ["--headless", f"--user-data-dir={folder}/profile", *QUIET_FLAGS]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    options = {"binary": needs.program("chromium"), "args": flags}
    with _running([needs.program("chromedriver"), f"--port={port}"], folder):
        yield _webdriver(port, {"goog:chromeOptions": options})


@contextmanager
def webkit(folder):
    port, driver = _free_port(), needs.program("WebKitWebDriver")
    screen = [needs.program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1100x24"]
    with ExitStack() as stack:
        display = stack.enter_context(_running(screen, folder, subprocess.PIPE)).stdout.readline()
        variables = {"DISPLAY": f":{int(display)}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        stack.enter_context(_running([driver, f"--port={port}"], folder, **variables))
        yield _webdriver(port, {})


@contextmanager
def firefox(folder):
    port = _free_port()
    preferences = FIREFOX_PREFERENCES | {"marionette.port": port}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items())
    (folder / "user.js").write_text("\n".join(lines))
    command = [needs.program("firefox-esr"), "--headless", "--marionette", "--profile", folder]
    with (
        _running(command, folder),
        until(
            lambda: socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS), OSError
        ) as line,
    ):
        stream = line.makefile("rb")

        def receive():
            return json.loads(
                stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":"))))
            )

        def send(command, **body):
            message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
            line.sendall(b"%d:%s" % (len(message), message))
            *_, error, answer = receive()
            assert not error, error
            return (answer or {}).get("value")

        receive()
        send("NewSession")
        yield send
