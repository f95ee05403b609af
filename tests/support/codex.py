"""The real Codex CLI, logged in with invented tokens to a loopback mock."""

import json
import shutil
import subprocess
import time
from pathlib import Path

from support.agent import PROGRAMS, Agent, Tmux, call_tool
from support.mock_codex import ACCOUNT, LIMITED_MODEL, make_tokens
from support.mock_service import Json
from support.world import World, read_lines, wait_for

CODEX = PROGRAMS / "codex"
CONFIG = """
chatgpt_base_url = "{base}"
openai_base_url = "{base}/codex"
cli_auth_credentials_store = "file"
check_for_update_on_startup = false
analytics.enabled = false
notice.hide_rate_limit_model_nudge = true
features = {{ daemon_updates = false, apps = false, plugins = false, shell_snapshot = false }}
projects."{project}".trust_level = "trusted"
"""


class Codex(Agent):
    name = "codex"
    program = CODEX
    version = "0.177.4"
    mock_module = "mock_codex"
    model_path = "/model"
    usage_path = "/backend-api/wham/usage"
    key_variables = ("CODEX_API_KEY", "OPENAI_API_KEY")
    login_command = "codex login"
    limited_family = "astra"
    limited_model = LIMITED_MODEL
    other_model = "gpt-6.2-sol"
    narrow_mode = "read-only"
    editing_mode = "workspace-write"
    mode_setting = "codex.permission-mode"
    shell_tool = "exec_command"
    write_tool = "apply_patch"
    resume_argument = "resume"
    pauses_after_interrupt = True
    ping_bytes = 13000
    caches_quota = False

    def __init__(self, world: World, folder: str = ".codex") -> None:
        super().__init__(world)
        self.home = world.home / folder
        self.home.mkdir()
        world.env["CODEX_CA_CERTIFICATE"] = str(self.tls[0])
        world.env.setdefault("CODEX_REFRESH_TOKEN_URL_OVERRIDE", f"{self.url}/oauth/token")
        world.env["NO_PROXY"] = "127.0.0.1"
        self.configure()
        self.log_in()
        world.run("config", "codex.path", CODEX)
        world.run("config", "codex.check-url", self.url)

    @classmethod
    def alone(cls, world: World) -> "Codex":
        """On a machine that has no Claude Code."""
        codex = cls(world)
        shutil.rmtree(world.config)
        world.run("account", "remove", "claude")
        return codex

    def log_in(self) -> None:
        login = {"auth_mode": "chatgpt", "tokens": make_tokens() | {"account_id": ACCOUNT}}
        login["last_refresh"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        (self.home / "auth.json").write_text(json.dumps(login))

    def configure(self, *lines: str) -> None:
        base = self.url.replace("http:", "https:") + "/backend-api"
        text = CONFIG.format(base=base, project=self.world.project)
        (self.home / "config.toml").write_text(text + "\n".join(lines))

    def options(self, model: str = "", effort: str = "", mode: str = "") -> list[str]:
        values = {"--model": model, "--config=model_reasoning_effort": effort, "--sandbox": mode}
        return [f"{option}={value}" for option, value in values.items() if value]

    def set_defaults(self, model: str, mode: str) -> None:
        self.configure(f'model = "{model}"', f'sandbox_mode = "{mode}"')

    def allow_tools(self) -> list[str]:
        return self.options(mode="danger-full-access")

    def ask(self, method: str, opens: str | None = None, **params: object) -> Json:
        """One question to an app server, which first opens a thread if one is given."""
        client = {"name": "test", "version": "1"}
        questions = {
            "initialize": {"clientInfo": client, "capabilities": {"experimentalApi": True}}
        }
        questions |= {"thread/resume": {"threadId": opens}} if opens else {}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with self.world.start(CODEX, "app-server", **pipes) as server:
            for name, values in (questions | {method: params}).items():
                message = {"id": name, "method": name, "params": values}
                print(json.dumps(message), file=server.stdin, flush=True)
                answers = map(json.loads, server.stdout)
                answer = next(each for each in answers if each.get("id") == name)
                assert "result" in answer, answer
        return answer["result"]

    def add_hook(self, event: str, command: str) -> None:
        hooks = {"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}
        (self.home / "hooks.json").write_text(json.dumps(hooks))
        (hook,) = self.ask("hooks/list", cwds=[])["data"][0]["hooks"]
        self.configure(f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"')

    def remove_hooks(self) -> None:
        (self.home / "hooks.json").unlink()

    def shell(self, command: str) -> str:
        return call_tool(self.shell_tool, cmd=command, login=False, yield_time_ms=30000)

    def write(self, path: Path) -> str:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"
        return call_tool(self.write_tool, input=patch)

    def headless(self, *options: str) -> list[str | Path]:
        """Read-only, unless the options say otherwise."""
        if not any("--sandbox" in each or "default_permissions" in each for each in options):
            options = (*options, "--sandbox=read-only")
        command = [CODEX, "exec", "--json", "--skip-git-repo-check", *options]
        return ["env", f"CODEX_HOME={self.home}", *command]

    def say(self, prompt: str, *options: str, session: str | None = None) -> str:
        resume = ["resume", session] if session else []
        output = self.run([*self.headless(*options), *resume, "-"], prompt)
        return json.loads(output.splitlines()[0])["thread_id"]

    def rollout(self, session: str) -> Path:
        (path,) = self.home.glob(f"*sessions/**/rollout-*{session}*")
        return path

    def records(self, session: str) -> list[Json]:
        return read_lines(self.rollout(session))

    def contexts(self, session: str) -> list[Json]:
        return [each["payload"] for each in self.records(session) if each["type"] == "turn_context"]

    def events(self, session: str, kind: str) -> list[Json]:
        payloads = [each["payload"] for each in self.records(session)]
        return [each for each in payloads if each.get("type") == kind]

    def turns(self, session: str) -> list[tuple[str, str]]:
        return [(each["cwd"], each["sandbox_policy"]["type"]) for each in self.contexts(session)]

    def assert_not_forked(self, session: str) -> None:
        """It has one rollout, which one writer at a time has numbered."""
        ordinals = [each["ordinal"] for each in self.records(session)]
        assert ordinals == sorted(set(ordinals))

    def close(self) -> None:
        """The daemon keeps its sockets outside the home folder."""
        for link in self.home.glob("app-server-*/*.sock"):
            for path in link.resolve().parent.glob(f"{link.resolve().name}*"):
                path.unlink()


class Terminal(Tmux):
    """The interactive client, once it has had a first turn."""

    def __init__(self, codex: Codex, *options: str) -> None:
        self.codex = codex
        super().__init__(codex.world, [CODEX, *options])
        self.wait_for_text("? for shortcuts")
        self.paste("first task")
        self.wait_for_text("Mock reply.")
        self.session = codex.requests()[0]["session"]
        self.wait_for_turns(1)

    def wait_for_turns(self, count: int) -> None:
        wait_for(
            lambda: len(self.codex.events(self.session, "task_complete")) >= count,
            describe=self.screen,
        )
