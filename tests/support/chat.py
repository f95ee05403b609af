"""A chat of Claude Code as its hooks see it, for tests that need no CLI."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from support.transcripts import Transcript
from support.world import World


class Service(HTTPServer):
    """What the network check asks. It hangs up on as many requests as `refusals` says."""

    def __init__(self, world: World) -> None:
        super().__init__(("127.0.0.1", 0), Answer)
        self.refusals = self.requests = 0
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        world.run("config", "claude.check-url", f"http://127.0.0.1:{self.server_port}/")


class Answer(BaseHTTPRequestHandler):
    def do_HEAD(self) -> None:
        self.server.requests += 1
        if self.server.requests > self.server.refusals:
            self.send_response_only(401)
            self.end_headers()


class Chat(Transcript):
    def __init__(self, world: World, *records: object, **options: object) -> None:
        super().__init__(world, *records, **options)
        self.world = world

    def event(self, name: str, **fields: object) -> str:
        common = {"session_id": self.id, "transcript_path": str(self.path), "cwd": self.cwd}
        return json.dumps({"hook_event_name": name, **common, **fields})

    def hook(self, name: str, env: dict[str, str] | None = None, **fields: object) -> dict:
        arguments = ("hook", "--agent", "claude", "--account", "claude")
        result = self.world.run(*arguments, input=self.event(name, **fields), env=env)
        assert not result.stderr
        return json.loads(result.stdout or "{}")

    def type(self, prompt: str, mode: str = "default", **options: object) -> str | None:
        """The reply, or None if the prompt goes on to the model."""
        names = ["UserPromptSubmit"] + ["UserPromptExpansion"] * prompt.startswith("/")
        for name in names:
            if output := self.hook(name, prompt=prompt, permission_mode=mode, **options):
                assert output["decision"] == "block"
                return output["reason"]
        return None

    def step(self) -> bool:
        """Whether the agent is asked to pause."""
        return "additionalContext" in self.hook("PostToolUse").get("hookSpecificOutput", {})

    def jobs(self) -> list[dict]:
        return [job for job in self.world.json("list")["jobs"] if job["session"] == self.id]
