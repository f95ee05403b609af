"""Past each limit in docs/reference.md, Rekindle answers within caps on memory and CPU time."""

import json
import os
import resource
import subprocess
import time
import uuid

import pytest

from support.chat import Chat
from support.transcripts import Transcript, limit, prompt, reply
from support.world import REKINDLE

MIB = 2**20
MEMORY = 320 * MIB
CPU_SECONDS = 10

pytestmark = pytest.mark.skipif(
    "REKINDLE_PROGRAM" in os.environ, reason="a sanitizer or a sandbox would not fit in the caps"
)


def set_caps(memory):
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def capped(world, *arguments, status=0, input=None, memory=MEMORY):
    """All that it printed. Without `input`, its input never ends."""
    with open("/dev/zero") as endless:
        result = subprocess.run(
            [REKINDLE, *arguments],
            env=world.env,
            cwd=world.project,
            preexec_fn=lambda: set_caps(memory),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **({"stdin": endless} if input is None else {"input": input}),
        )
    assert result.returncode == status, result.stdout[:1000]
    return result.stdout


def add_hole(path, size):
    """Lengthens a file with zeroes that take no room on the disk."""
    path.touch()
    os.truncate(path, path.stat().st_size + size)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add --session new", "over 1 MiB"),
        ("add --session new --message-file /dev/zero", "over 1 MiB"),
        ("preheat import -", "over 1 MiB"),
        ("add -m x --session new --at " + "9" * 100_000, "too long to be a time"),
        ("add -m x --session new --at +523w", "ten years"),
        ("add -m x --session new --legs 101", "from 1 to 100"),
        ("plan --days 367", "from 1 to 366"),
        (f"account add {'a' * 41} . --agent claude", "up to 40"),
    ],
    ids=lambda value: value[:40],
)
def test_too_much_is_refused(stand_in, arguments, cause):
    assert cause in capped(stand_in, *arguments.split(), status=2)
    assert not stand_in.json("list")["jobs"]


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        (json.dumps({"rules": [{"days": ["Mon"], "reset": "9:00"}] * 201}), "over 200 rules"),
        ('{"rules":' + "[" * 500_000, "nested too deeply"),
        (json.dumps({"rules": [{"days": ["月"] * 90_000, "reset": "9:00"}]}), "not a day"),
        (json.dumps({"rules": [{"days": ["Mon"], "reset": "9时" * 140_000}]}), "too long"),
    ],
    ids=["rules", "nesting", "days", "time"],
)
def test_a_schedule_that_is_too_much_is_refused(stand_in, schedule, cause):
    answer = capped(stand_in, "preheat", "import", "-", input=schedule, status=2)

    assert cause in answer and len(answer) < 200


def test_the_queue_takes_ten_thousand_jobs(stand_in):
    add = ("add", "--session", "new", "--at", "+9h", "-m")
    stand_in.run(*add, "first")
    names = [row[1] for row in stand_in.sql("PRAGMA table_info(jobs)")]
    values = ", ".join("printf('%08x', i)" if name == "id" else name for name in names)
    numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9998)"
    stand_in.sql(f"{numbers} INSERT INTO jobs SELECT {values} FROM jobs, n")

    capped(stand_in, *add, "the last")

    assert "queue is full" in capped(stand_in, *add, "one more", status=1)
    assert stand_in.sql("SELECT count(*) FROM jobs") == [(10_000,)]
    assert len(json.loads(capped(stand_in, "list", "--json", memory=40 * MIB))["jobs"]) == 10_000


def test_the_log_keeps_its_last_entries(stand_in):
    numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)"
    columns = "log (at, reason, until, unsent)"
    stand_in.sql(f"{numbers} INSERT INTO {columns} SELECT i, 'sent', 0, 0 FROM n")

    capped(stand_in, "add", "--session", "new", "--at", "+9h", "-m", "go")

    assert stand_in.sql("SELECT count(*), min(at) > 10000 FROM log") == [(20_000, 1)]
    log = json.loads(capped(stand_in, "log", "--all", "--json", memory=20 * MIB))["log"]
    assert len(log) == 20_000


def test_a_hook_turns_away_too_much_and_says_so(stand_in):
    chat = Chat(stand_in, prompt("task"), reply())
    hook = ("hook", "--agent", "claude", "--account", "claude")
    stand_in.run("install")
    event = chat.event("UserPromptExpansion", prompt="/delay " + "x" * (MIB + 1))

    assert "over 1 MiB" in json.loads(capped(stand_in, *hook, input=event))["reason"]
    assert capped(stand_in, *hook) == ""
    assert "no JSON object" in stand_in.run("log", "--jsonl").stdout.splitlines()[-1]
    assert not chat.jobs()


def test_an_endless_line_of_a_transcript_is_passed_over(stand_in):
    session = Transcript(stand_in, prompt("task"), reply())
    add_hole(session.path, 2 * MEMORY)
    session.append(b"\n", limit(int(time.time()) + 3600))

    (found,) = json.loads(capped(stand_in, "sessions", "--json"))["sessions"]

    assert (found["title"], found["limit"]["kind"]) == ("task", "five_hour")
    yesterday = time.strftime("%F", time.gmtime(time.time() - 86400))
    assert "limit" in capped(stand_in, "plan", "--from", yesterday).lower()


@pytest.mark.parametrize(("mebibytes", "is_listed"), [(40, True), (1100, False)])
def test_a_compressed_thread_may_unpack_to_a_gibibyte(world, mebibytes, is_listed):
    def pack(text):
        return subprocess.check_output(["zstd", "-q"], input=text.encode())

    thread = str(uuid.uuid4())
    meta = json.dumps({"type": "session_meta", "payload": {"id": thread, "cwd": "/"}})
    task = json.dumps({"type": "event_msg", "payload": {"type": "user_message", "message": "go"}})
    path = world.home / f".codex/sessions/rollout-2027-01-04T10-00-00-{thread}.jsonl.zst"
    path.parent.mkdir(parents=True)
    path.write_bytes(pack(f"{meta}\n") + pack("x" * MIB + "\n") * mebibytes + pack(f"{task}\n"))
    world.run("config", "codex.path", REKINDLE)

    assert (thread in capped(world, "sessions", "--agent", "codex", "--json")) == is_listed


def test_huge_settings_are_left_alone(stand_in):
    settings = stand_in.config / "settings.json"
    add_hole(settings, 2 * MEMORY)

    assert "too large" in capped(stand_in, "install", status=1)
    capped(stand_in, "add", "--session", "new", "--at", "+9h", "-m", "go")
    assert settings.stat().st_size == 2 * MEMORY
