"""Reading transcripts. Those in transcripts/ were captured from the real CLI against the mock."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

from support.transcripts import Transcript, error, limit, prompt, reply, stamp
from support.world import ROOT, epoch

SOON = int(time.time()) + 3600


def only_session(world):
    (session,) = world.json("sessions")["sessions"]
    return session


@pytest.mark.parametrize(
    ("name", "kind", "resets_at"),
    [
        ("limit-five-hour", "five_hour", "2027-01-02T19:00:00Z"),
        ("limit-mid-task", "five_hour", "2027-01-02T22:11:47Z"),
        ("limit-no-credits", "five_hour", "2027-01-02T19:00:00Z"),
        ("limit-with-subagent", "five_hour", "2027-01-02T22:11:51Z"),
        ("limit-weekly", "weekly", "2027-01-05T17:00:00Z"),
        ("limit-opus", "model_weekly", "2027-01-05T17:00:00Z"),
        ("limit-fable", "model_weekly", "2027-01-05T17:00:00Z"),
        ("tui-exit-during-wait", "five_hour", "2027-01-02T17:12:10Z"),
        ("auth-401", "auth", None),
        ("throttle-429", "transient", None),
        ("connection-refused", "transient", None),
        ("limit-mid-task-then-resumed", None, None),
        ("tui-auto-continued", None, None),
        ("tui-titled-then-headless", None, None),
        ("ok-all-record-types", None, None),
        ("prompt-too-long", None, None),
        ("sigint", None, None),
    ],
)
def test_captured_transcripts(world, name, kind, resets_at):
    project = world.config / "projects" / "-home-user-proj"
    project.mkdir(parents=True)
    shutil.copy(
        Path(__file__).parent / "transcripts" / f"{name}.jsonl", project / f"{uuid.uuid4()}.jsonl"
    )

    session = only_session(world)

    assert session["limit"] == (kind and {"kind": kind, "resets_at": resets_at})
    assert (session["cwd"], session["open"]) == ("/home/user/proj", False)


def test_a_session_keeps_its_own_folder_model_effort_and_mode(world):
    Transcript(
        world,
        prompt("first", "plan"),
        reply(model="claude-haiku-5-5", effort="low"),
        {"type": "ai-title", "aiTitle": "Guessed"},
        {"type": "custom-title", "customTitle": "Named"},
        prompt("second", "acceptEdits"),
        reply(model="claude-sonnet-5-6", effort="high", cwd=str(world.project / "sub")),
        reply(model="claude-haiku-5-5", isSidechain=True),
        limit(SOON, cwd=str(world.project / "sub")),
        prompt("<command-name>/exit</command-name>", "bypassPermissions"),
        {"type": "last-prompt", "lastPrompt": "second"},
    )

    session = only_session(world)

    fields = [session[name] for name in ("title", "cwd", "model", "effort", "permission_mode")]
    assert fields == ["Named", str(world.project), "claude-sonnet-5-6", "high", "acceptEdits"]
    assert epoch(session["limit"]["resets_at"]) == SOON


def test_an_old_transcript_is_read_from_its_text(world):
    seen_at = stamp(epoch("2026-11-01T05:45:00Z"))
    text = "You've hit your session limit · resets 1:30am (America/New_York)"
    Transcript(world, prompt("task"), error(text, timestamp=seen_at))

    assert only_session(world)["limit"] == {
        "kind": "five_hour",
        "resets_at": "2026-11-01T06:30:00Z",
    }


def test_quoted_limits_are_not_limits(world):
    text = "You've hit your 5-hour limit · resets 8pm (Europe/Berlin)"
    blob = {"type": "attachment", "attachment": limit(SOON)}
    Transcript(world, prompt(text), reply(text), blob, limit(SOON, isSidechain=True))

    assert only_session(world)["limit"] is None


HUGE = "x" * 50_000_000
DAMAGE = {
    "half-written line": json.dumps(reply()).encode()[:-20],
    "invalid UTF-8": b'{"type":"note","text":"\xff\xfe "user""}\n\x00\x00\n',
    "unknown records": b'{"type":"user"}\n["user"]\n{"type":7,"message":"assistant"}\nnull\n',
    "deep nesting": b'{"type":"user","x":' + b"[" * 200_000 + b"\n",
}


@pytest.mark.parametrize("damage", [*DAMAGE, "huge line"])
def test_damage_hides_nothing(world, damage):
    huge = {"type": "attachment", "attachment": {"role": "user", "text": HUGE}}
    Transcript(world, prompt("damaged"), limit(SOON), DAMAGE.get(damage, huge))
    Transcript(world, prompt("half a pair \ud83d"), reply())
    Transcript(world)

    sessions = world.json("sessions")["sessions"]

    assert [(each["title"], bool(each["limit"])) for each in sessions] == [
        ("damaged", True),
        ("half a pair \ufffd", False),
    ]


def test_a_huge_turn_after_a_limit_counts(world):
    Transcript(world, prompt("task"), limit(SOON), prompt(HUGE))

    assert only_session(world)["limit"] is None


def test_a_synthetic_month_matches_its_truth(world):
    command = [sys.executable, ROOT / "tests/support/make_history.py", world.config]
    truth = json.loads(subprocess.check_output([*command, "--sessions", "60", "--megabytes", "30"]))

    sessions = world.json("sessions", "--all")["sessions"]

    assert len(sessions) == truth["sessions"]
    assert {
        each["id"]: epoch(each["limit"]["resets_at"]) for each in sessions if each["limit"]
    } == truth["limited"]
    assert all(each["limit"] for each in sessions[: len(truth["limited"])])
    assert all(each["title"] == f"Task {each['id'][:4]}" for each in sessions)


@pytest.mark.parametrize(
    ("entry", "is_open"),
    [
        ({}, True),
        ({"status": "something new"}, True),
        ({"procStart": "1"}, False),
        ({"pid": 4_000_000}, False),
        ({"pid": 4_000_000, "pidDomain": "linux:0:pid:[1]"}, True),
        ({"sessionId": "another"}, False),
        (None, True),
    ],
    ids=["idle", "odd status", "pid reused", "dead", "in a container", "another", "unreadable"],
)
def test_unknown_counts_as_open(stand_in, entry, is_open):
    transcript = Transcript(stand_in, prompt("task"), reply())
    start = Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19]
    own = {"pid": os.getpid(), "procStart": start, "sessionId": transcript.id, "status": "idle"}
    (stand_in.config / "sessions").mkdir()
    text = "{" if entry is None else json.dumps(own | entry)
    (stand_in.config / "sessions" / f"{os.getpid()}.json").write_text(text)

    job = stand_in.queue("add", "-m", "the message")
    stand_in.run("tick")

    assert only_session(stand_in)["open"] == is_open
    assert stand_in.job(job)["state"] == ("needs_you" if is_open else "done")
    assert len(transcript.prompts()) == (1 if is_open else 2)
