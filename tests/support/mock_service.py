"""What the mocks of both vendors share: a pretend subscription, its controls and the log.

Change a mock's behaviour while it runs:

    curl '127.0.0.1:8765/_mock/set?scenario=five_hour&until=%2B90'   # for 90 s
    curl '127.0.0.1:8765/_mock/set?scenario=weekly&until=1800000000' # to an epoch

Scenarios:

    ok             200. A request made while no window is open opens one.
    warning        200, five-hour window at 92 %
    overage        200, five-hour window spent, paid credits in use
    five_hour      429, five-hour limit
    weekly         429, weekly limit
    opus, sonnet, fable, astra
                   429 weekly limit for that model family, 200 for the others
    throttle       429 without quota headers (not a usage limit)
    expired        401, and token refresh is refused
    overloaded     529 or 503
    server_error   500
    too_long       400, prompt is too long
  Claude Code only:
    no_credits     429, five-hour window spent and credits spent too
  Codex only:
    both           429, five-hour limit for another minute and weekly limit
    no_reset       429, five-hour limit, and nothing says until when
    no_plan        429, the plan does not include Codex
    spend_cap      429, the workspace is out of credits

Settings:

    scenario    one of the above
    until       epoch, or +SECONDS from now. At that time the scenario turns back
                into ok. It is also the reset time that a limit advertises.
                0 (default): stay, and advertise a plausible reset time.
    after       answer this many more requests as ok before the scenario bites
                (a limit that lands in the middle of a task)
    window      length of the usage window in seconds (default 18000)
    window_end  epoch or +SECONDS at which the open window ends; 0 closes it
    used_5h, used_7d   utilization to report, 0..1
    credits     how many paid credits the account has; each billed request costs one
    climb       each served request adds this to used_5h. At 1 the window is full
                until it ends, and requests are refused or, with credits, billed.
    steps       answer this many more requests that offer tools with a tool call
    lag         the server's clock is this many seconds behind the client's, so
                a scenario ends that much later than it says
    delay       seconds to wait before answering
    reply       the assistant's text
  Codex only:
    weekly_only   1: the plan has no five-hour window
    usage_status  the HTTP status of quota readings

A prompt containing `MOCK_TOOL Name {"json": "input"}` is answered with that tool
call, and the tool's result with plain text.

Each request is logged as one JSON line: time, method, path, status, bytes, auth (oauth,
api_key or none; never the secret) and session. One to the model also has model, effort,
tools, last_user_text, scenario and opened_window.
"""

import argparse
import json
import re
import socket
import ssl
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Json = dict[str, Any]

DAY = 86400
TOOL_RESULT = "[tool_result]"
MODEL_FAMILIES = ("opus", "sonnet", "fable", "astra")
SERVED = ("ok", "warning", "overage")
FIVE_HOURS_SPENT = ("five_hour", "no_credits", "overage", "no_reset")

DEFAULTS = {
    "scenario": "ok",
    "until": 0,
    "after": 0,
    "window": 18000,
    "window_end": 0,
    "used_5h": 0.12,
    "used_7d": 0.34,
    "climb": 0.0,
    "steps": 0,
    "lag": 0,
    "credits": 0,
    "delay": 0.0,
    "reply": "Mock reply.",
    "weekly_only": 0,
    "usage_status": 200,
}


class Account:
    """The pretend subscription: its settings and its usage windows."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.settings: Json = dict(DEFAULTS)
        self.week_end = int(time.time()) // 3600 * 3600 + 3 * DAY

    def update(self, pairs: list[tuple[str, str]]) -> None:
        changes = {}
        for key, text in pairs:
            changes[key] = type(DEFAULTS[key])(text)
            # An unescaped "+" in a query string arrives as a space.
            if key in ("until", "window_end") and text[0] in "+ ":
                changes[key] += int(time.time())
        if "scenario" in changes:
            changes.setdefault("until", 0)
        with self.lock:
            self.settings |= changes

    def snapshot(self) -> Json:
        """The current settings, once a scenario that has run out is retired."""
        with self.lock:
            self._expire()
            return dict(self.settings)

    def admit(self, model: str, has_tools: bool) -> tuple[str, Json, bool]:
        """Judge one request to the model: (scenario, settings, opened a window?)."""
        with self.lock:
            self._expire()
            s = self.settings
            scenario = s["scenario"]
            if scenario in MODEL_FAMILIES and scenario not in model:
                scenario = "ok"
            elif s["after"] > 0:
                s["after"] -= 1
                scenario = "ok"
            now = int(time.time())
            if scenario == "ok" and s["used_5h"] >= 1:
                scenario = "overage" if s["credits"] else "five_hour"
            elif scenario == "ok":
                s["used_5h"] = min(1.0, round(s["used_5h"] + s["climb"], 4))
            if scenario == "overage":
                s["credits"] = max(0, s["credits"] - 1)
            opened = scenario in ("ok", "warning") and s["window_end"] <= now
            if opened:
                s["window_end"] = now + s["window"]
            seen = dict(s)
            if has_tools and s["steps"] > 0 and scenario in SERVED:
                s["steps"] -= 1
            return scenario, seen, opened

    def _expire(self) -> None:
        s = self.settings
        if s["climb"] and 0 < s["window_end"] <= time.time():
            s.update(used_5h=0.0, window_end=0)
        if s["until"] and time.time() >= s["until"] + s["lag"]:
            if s["scenario"] in (*FIVE_HOURS_SPENT, "warning", "both"):
                s["window_end"] = 0
            s.update(scenario="ok", until=0, after=0)

    def windows(self, scenario: str, s: Json) -> dict[str, tuple[float, int | None]]:
        """{"5h": (utilization, reset), "7d": (...)} as seen under a scenario."""
        now = int(time.time())
        short_end = s["window_end"] if s["window_end"] > now else now // 3600 * 3600 + 7200
        short, week = (s["used_5h"], short_end), (s["used_7d"], self.week_end)
        if scenario == "warning":
            short = (0.92, s["until"] or short_end)
        elif scenario in FIVE_HOURS_SPENT:
            short = (1.0, None if scenario == "no_reset" else s["until"] or short_end)
        elif scenario in ("weekly", "both"):
            week = (1.0, s["until"] or self.week_end)
        return {"5h": (1.0, now + 60) if scenario == "both" else short, "7d": week}


def find_tool_call(prompt: str) -> tuple[str, Json] | None:
    wanted = re.search(r"MOCK_TOOL (\S+) +(?=\{)", prompt)
    return wanted and (wanted[1], json.JSONDecoder().raw_decode(prompt, wanted.end())[0])


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def route(self, path: str, raw: bytes) -> None:
        raise NotImplementedError

    def identify(self) -> Json:
        """The request's auth and session, for the log."""
        raise NotImplementedError

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("content-length") or 0))
        if url.path != "/_mock/set":
            return self.route(url.path, raw)
        self.server.account.update(parse_qsl(url.query))
        self.send(200, self.server.account.snapshot())

    do_POST = do_HEAD = do_GET

    def record(self, raw: bytes, status: int, **details: object) -> None:
        entry = {"time": round(time.time(), 3), "method": self.command, "path": self.path}
        entry |= {"status": status, "bytes": len(raw), **self.identify(), **details}
        with self.server.account.lock:
            print(json.dumps(entry), file=self.server.log, flush=True)

    def send(self, status: int, body: Json | str, headers: Json | None = None) -> None:
        """A string is sent as a stream of events."""
        streaming = isinstance(body, str)
        data = (body if streaming else json.dumps(body) + "\n").encode()
        self.send_response(status)
        self.send_header("content-type", "text/event-stream" if streaming else "application/json")
        self.send_header("content-length", str(len(data)))
        for name, value in (headers or {}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)
        self.wfile.flush()

    def log_message(self, *args: object) -> None:
        """record() replaces the access log."""


class Server(ThreadingHTTPServer):
    """Speaks HTTP and HTTPS on one port."""

    def finish_request(self, request: socket.socket, address: tuple[str, int]) -> None:
        # Clients are interrupted, and drop connections that they kept alive.
        with suppress(OSError):
            request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if request.recv(1, socket.MSG_PEEK) != b"\x16":
                return super().finish_request(request, address)
            with self.tls.wrap_socket(request, server_side=True) as secure:
                super().finish_request(secure, address)


def serve(handler: type[Handler]) -> None:
    parser = argparse.ArgumentParser(
        description=sys.modules[handler.__module__].__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--port", type=int, default=8765, help="0 picks a free port")
    parser.add_argument("--log", type=argparse.FileType("a"), default=sys.stdout)
    parser.add_argument("--tls", nargs=2, metavar=("CERT", "KEY"), required=True)
    args = parser.parse_args()

    server = Server(("127.0.0.1", args.port), handler)
    server.account, server.log = Account(), args.log
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(*args.tls)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    with suppress(KeyboardInterrupt):
        server.serve_forever()
