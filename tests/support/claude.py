"""The real Claude Code CLI, logged in with invented tokens to a loopback mock."""

import json
import uuid
from pathlib import Path

from support.agent import PROGRAMS, Agent, Tmux, call_tool
from support.mock_service import Json
from support.world import World, read_lines, wait_for

CLAUDE = PROGRAMS / "claude"
LOGIN = {
    "claudeAiOauth": {
        "accessToken": "invented-access",
        "refreshToken": "invented-refresh",
        "expiresAt": 4102444800000,
        "scopes": ["user:inference", "user:profile"],
        "subscriptionType": "max",
    }
}


class Claude(Agent):
    name = "claude"
    program = CLAUDE
    version = "2.1.358"
    mock_module = "mock_anthropic"
    model_path = "/v1/messages?"
    usage_path = "/api/oauth/usage"
    key_variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    login_command = "claude auth login"
    limited_family = limited_model = "opus"
    other_model = "sonnet"
    narrow_mode = "default"
    editing_mode = "acceptEdits"
    mode_setting = "permission-mode"
    shell_tool = "Bash"
    write_tool = "Write"
    resume_argument = "--resume"
    pauses_after_interrupt = False
    ping_bytes = 3000
    caches_quota = True

    def __init__(self, world: World) -> None:
        super().__init__(world)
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

    def log_in(self) -> None:
        (self.world.config / ".credentials.json").write_text(json.dumps(LOGIN))

    def settings(self, **settings: object) -> None:
        (self.world.config / "settings.json").write_text(json.dumps(settings))

    def options(self, model: str = "", effort: str = "", mode: str = "") -> list[str]:
        values = {"--model": model, "--effort": effort, "--permission-mode": mode}
        return [f"{option}={value}" for option, value in values.items() if value]

    def set_defaults(self, model: str, mode: str) -> None:
        self.settings(model=model, permissions={"defaultMode": mode})

    def allow_tools(self) -> list[str]:
        self.settings(permissions={"allow": ["Bash", "Write"]})
        return self.options(mode=self.editing_mode)

    def add_hook(self, event: str, command: str) -> None:
        self.settings(hooks={event: [{"hooks": [{"type": "command", "command": command}]}]})

    def remove_hooks(self) -> None:
        self.settings()

    def shell(self, command: str) -> str:
        return call_tool(self.shell_tool, command=command)

    def write(self, path: Path) -> str:
        return call_tool(self.write_tool, file_path=str(path), content="x")

    def forget_quota(self) -> None:
        path = self.world.home / ".claude.json"
        state = json.loads(path.read_text())
        state.pop("cachedUsageUtilization", None)
        path.write_text(json.dumps(state))
        super().forget_quota()

    def headless(self, *options: str) -> list[str | Path]:
        return [CLAUDE, "-p", *options]

    def say(self, prompt: str, *options: str, session: str | None = None) -> str:
        session_id = session or str(uuid.uuid4())
        self.run(
            self.headless("--resume" if session else "--session-id", session_id, *options), prompt
        )
        return session_id

    def records(self, session: str) -> list[Json]:
        return read_lines(next(self.world.config.glob(f"projects/*/{session}.jsonl")))

    def turns(self, session: str) -> list[tuple[str, str]]:
        prompts = [each for each in self.records(session) if each["type"] == "user"]
        prompts = [each for each in prompts if "permissionMode" in each]
        return [(each["cwd"], each["permissionMode"]) for each in prompts]

    def assert_not_forked(self, session: str) -> None:
        """Every prompt and reply must lie on the one path from the last of them to the root."""
        records = {each["uuid"]: each for each in self.records(session) if "uuid" in each}
        turns = [key for key, each in records.items() if each.get("type") in ("user", "assistant")]
        ancestors, key = set(), turns[-1]
        while key in records:
            ancestors.add(key)
            key = records[key].get("parentUuid")
        assert set(turns) <= ancestors


class Terminal(Tmux):
    """The interactive client."""

    def __init__(self, claude: Claude, *options: str) -> None:
        self.claude = claude
        self.session = str(uuid.uuid4())
        super().__init__(claude.world, [CLAUDE, "--session-id", self.session, *options])

    def status(self) -> str | None:
        for path in self.world.config.glob("sessions/*.json"):
            entry = json.loads(path.read_text() or "{}")
            if entry.get("sessionId") == self.session and entry.get("entrypoint") == "cli":
                return entry.get("status")

    def wait_for_status(self, status: str) -> None:
        wait_for(lambda: self.status() == status, describe=self.screen)

    def say(self, prompt: str, expect: str = "Mock reply.") -> None:
        self.wait_for_status("idle")
        self.type(prompt)
        self.wait_for_text(expect)
        wait_for(lambda: self.status() != "busy" and self.is_recorded(prompt))

    def is_recorded(self, prompt: str) -> bool:
        if not any(self.world.config.glob(f"projects/*/{self.session}.jsonl")):
            return False
        turns = [each for each in self.claude.records(self.session) if "parentUuid" in each]
        start = [each.get("message", {}).get("content") for each in turns]
        return prompt in start and any(
            each["type"] == "assistant" for each in turns[start.index(prompt) :]
        )
