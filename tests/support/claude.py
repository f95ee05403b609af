"""The real Claude Code CLI, logged in with invented tokens to a loopback mock."""

import json
import shlex
import subprocess
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

from support.world import ROOT, read_lines, wait_for

CLAUDE = ROOT / ".cache/clis/node_modules/.bin/claude"
LOGIN = {
    "claudeAiOauth": {
        "accessToken": "invented-access",
        "refreshToken": "invented-refresh",
        "expiresAt": 4102444800000,
        "scopes": ["user:inference", "user:profile"],
        "subscriptionType": "max",
    }
}


def make_certificate(folder):
    certificate, key = folder / "mock.pem", folder / "mock.key"
    names = "subjectAltName=DNS:api.anthropic.com,DNS:platform.claude.com"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    subprocess.run(
        [
            *command.split(),
            "-subj",
            "/CN=mock",
            "-addext",
            names,
            "-keyout",
            key,
            "-out",
            certificate,
        ],
        check=True,
        capture_output=True,
    )
    return certificate, key


class Claude:
    def __init__(self, world):
        self.world = world
        self.log = world.runtime / "requests.jsonl"
        self.tls = make_certificate(world.runtime)
        self.url = self.start_mock(port=0)
        world.env |= {
            "HTTPS_PROXY": self.url,
            "NODE_EXTRA_CA_CERTS": str(self.tls[0]),
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        self.log_in()
        trusted = {str(world.project): {"hasTrustDialogAccepted": True}}
        state = {"hasCompletedOnboarding": True, "theme": "dark", "projects": trusted}
        (world.home / ".claude.json").write_text(json.dumps(state))
        world.run("config", "claude.path", CLAUDE)

    def start_mock(self, port):
        script = Path(__file__).with_name("mock_anthropic.py")
        options = ["--port", str(port), "--log", self.log, "--tls", *self.tls]
        self.server = self.world.start(sys.executable, script, *options, stdout=subprocess.PIPE)
        with self.server.stdout as output:
            return output.readline().decode().strip()

    def log_in(self):
        (self.world.config / ".credentials.json").write_text(json.dumps(LOGIN))

    def settings(self, **settings):
        (self.world.config / "settings.json").write_text(json.dumps(settings))

    def mock(self, **settings):
        with urlopen(f"{self.url}/_mock/set?{urlencode(settings)}") as response:
            return json.load(response)

    def limit(self, seconds, scenario="five_hour", **settings):
        """Put the account at a limit. Returns the time of the reset."""
        return self.mock(scenario=scenario, until=int(time.time()) + seconds, **settings)["until"]

    def forget_quota(self):
        """Have the CLI's cache of readings, and Rekindle's last one, be over ten minutes old."""
        path = self.world.home / ".claude.json"
        state = json.loads(path.read_text())
        state.pop("cachedUsageUtilization", None)
        path.write_text(json.dumps(state))
        self.world.age(660)

    def requests(self, since=0, path="/v1/messages?"):
        entries = read_lines(self.log)
        return [each for each in entries if each["path"].startswith(path) and each["time"] >= since]

    def prompts(self, since=0):
        """What was said in the requests that were part of a conversation."""
        texts = [each["last_user_text"] for each in self.requests(since) if each["tools"]]
        return [text for text in texts if text != "[tool_result]"]

    def say(self, prompt, *options, session=None, cwd=None):
        """One headless turn. Returns the session's id."""
        session_id = session or str(uuid.uuid4())
        subprocess.run(
            [CLAUDE, "-p", "--resume" if session else "--session-id", session_id, *options],
            env=self.world.env,
            cwd=cwd or self.world.project,
            input=prompt.encode(),
            capture_output=True,
            timeout=120,
        )
        return session_id

    def records(self, session):
        return read_lines(next(self.world.config.glob(f"projects/*/{session}.jsonl")))

    def assert_not_forked(self, session):
        """Every prompt and reply must lie on the one path from the last of them to the root."""
        records = {each["uuid"]: each for each in self.records(session) if "uuid" in each}
        turns = [key for key, each in records.items() if each.get("type") in ("user", "assistant")]
        ancestors, key = set(), turns[-1]
        while key in records:
            ancestors.add(key)
            key = records[key].get("parentUuid")
        assert set(turns) <= ancestors


class Terminal:
    """The interactive client, in tmux."""

    def __init__(self, claude, *options, command=None):
        self.claude, self.world = claude, claude.world
        self.session = str(uuid.uuid4())
        self.socket = self.world.runtime / f"tmux-{self.session[:8]}"
        command = command or [CLAUDE, "--session-id", self.session, *options]
        line = f"{shlex.join(map(str, command))}; echo EXITED; exec sleep 1000"
        self.tmux("new-session", "-d", "-x", "160", "-y", "50", line)

    def tmux(self, *arguments):
        command = ["tmux", "-S", self.socket, *arguments]
        options = {"env": self.world.env, "cwd": self.world.project}
        return subprocess.check_output(command, text=True, **options)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for_text(self, text, timeout=60):
        wait_for(lambda: text in self.screen(), timeout, self.screen)

    def status(self):
        for path in self.world.config.glob("sessions/*.json"):
            entry = json.loads(path.read_text() or "{}")
            if entry.get("sessionId") == self.session and entry.get("entrypoint") == "cli":
                return entry.get("status")

    def wait_for_status(self, status):
        wait_for(lambda: self.status() == status, describe=self.screen)

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait_for_text(text[-12:])
        self.tmux("send-keys", "Enter")

    def say(self, prompt, expect="Mock reply."):
        self.wait_for_status("idle")
        self.type(prompt)
        self.wait_for_text(expect)
        wait_for(lambda: self.status() != "busy" and self.is_recorded(prompt))

    def is_recorded(self, prompt):
        if not any(self.world.config.glob(f"projects/*/{self.session}.jsonl")):
            return False
        turns = [each for each in self.claude.records(self.session) if "parentUuid" in each]
        start = [each.get("message", {}).get("content") for each in turns]
        return prompt in start and any(
            each["type"] == "assistant" for each in turns[start.index(prompt) :]
        )
