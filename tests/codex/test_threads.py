"""Finding threads in rollouts, and resuming them as they were."""

import fcntl
import json
import subprocess
import time
import uuid

import pytest

from support.transcripts import stamp
from support.world import ROOT, epoch, read_lines

WORDINGS = [
    each
    for each in read_lines(ROOT / "tests/unit/limit-messages.jsonl")
    if each["agent"] == "codex"
]


def event(kind, **fields):
    return "event_msg", {"type": kind, **fields}


def write_rollout(world, *records, at=None, **meta):
    """For what the CLI of today cannot be made to write. Returns the thread's id."""
    thread = str(uuid.uuid4())
    path = world.home / f".codex/sessions/2025/09/01/rollout-2025-09-01T10-00-00-{thread}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    records = [("session_meta", {"id": thread, "cwd": str(world.project), **meta}), *records]
    lines = [{"timestamp": at or stamp(), "type": kind, "payload": body} for kind, body in records]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return thread


def sessions(world, **options):
    return {each["id"]: each for each in world.json("sessions", "--all", **options)["sessions"]}


@pytest.mark.parametrize("known", WORDINGS, ids=lambda known: known["text"][-24:])
def test_every_known_wording_is_understood_in_a_rollout(world, known):
    error = event("task_complete", error={"message": known["text"]})
    thread = write_rollout(world, event("user_message", message="task"), error, at=known["seen_at"])

    limit = sessions(world, env={"TZ": known["local_tz"]})[thread]["limit"]

    expected = {"kind": known["kind"], "resets_at": known["resets_at"]}
    assert limit == (None if known["kind"] == "none" else expected)


@pytest.mark.parametrize(
    ("figures", "kind", "wait"),
    [
        (
            {"primary": {"used_percent": 100, "window_minutes": 299, "resets_in_seconds": 90}},
            "five_hour",
            90,
        ),
        (
            {"primary": {"used_percent": 100, "window_minutes": 10079, "resets_in_seconds": 90}},
            "weekly",
            90,
        ),
        (
            {"secondary": {"used_percent": 100, "window_minutes": 300, "resets_in_seconds": 90}},
            "five_hour",
            90,
        ),
        (
            {"primary": {"used_percent": 100, "window_minutes": 43200, "resets_in_seconds": 90}},
            "limit",
            90,
        ),
        ({"primary_used_percent": 100, "primary_window_minutes": 300}, "five_hour", None),
        ({"primary": "nonsense", "secondary": {"used_percent": None}}, "limit", None),
    ],
)
def test_old_rollouts_are_read_by_their_own_spellings(world, figures, kind, wait):
    at = int(time.time())
    policy = {"mode": "workspace-write"}
    thread = write_rollout(
        world,
        ("turn_context", {"model": "gpt-5-codex", "effort": "high", "sandbox_policy": policy}),
        event("user_message", message="an old task"),
        event("token_count", rate_limits=figures),
        event("error", message="You've hit your usage limit. Try again later."),
        event("task_complete"),
        at=stamp(at),
    )

    found = sessions(world)[thread]

    reset = found["limit"]["resets_at"]
    assert (found["limit"]["kind"], reset and epoch(reset) - at) == (kind, wait)
    assert (found["title"], found["model"], found["effort"]) == (
        "an old task",
        "gpt-5-codex",
        "high",
    )
    assert (found["cwd"], found["permission_mode"]) == (str(world.project), "workspace-write")


def test_sub_agents_and_damaged_files_are_not_offered(world):
    turn = (
        event("user_message", message="x"),
        event("error", message="You've hit your usage limit."),
    )
    write_rollout(world, *turn, thread_source="subagent")
    write_rollout(world, *turn, source={"subagent": "review"})
    write_rollout(world)
    folder = world.home / ".codex/sessions/2025/09/01"
    for suffix in "jsonl", "jsonl.zst":
        name = f"rollout-2025-09-01T10-00-00-{uuid.uuid4()}.{suffix}"
        (folder / name).write_bytes(b"\x28\xb5\x2f\xfd\xff\0{" * 99)
    (folder / "rollout-.jsonl").touch()
    thread = write_rollout(world, *turn)

    assert list(sessions(world)) == [thread]


def test_a_lock_whose_holder_cannot_be_seen_counts_as_open(world, codex):
    thread = codex.say("task")
    with (codex.home / f"thread-writer-locks/{thread}.lock").open("w") as lock:
        assert not sessions(world)[thread]["open"]
        # The process that took it is gone, as one in another container would seem to be.
        subprocess.run(["flock", str(lock.fileno())], pass_fds=[lock.fileno()], check=True)

        assert world.json("add", "-m", "x")["job"]["reason_code"] == "client_open"
        fcntl.flock(lock, fcntl.LOCK_UN)
        world.run("tick")
    assert codex.prompts() == ["task", "x"]


def test_threads_are_named_and_can_be_told_apart_by_their_short_ids(world, codex):
    named, plain = codex.say("first task"), codex.say("second task")
    codex.ask("thread/name/set", threadId=named, name="Mend the build")

    titles = {thread: each["title"] for thread, each in sessions(world).items()}
    rows = world.run("sessions").stdout.splitlines()[1:]

    assert titles == {named: "Mend the build", plain: "second task"}
    jobs = [world.json("add", "-m", "x", "--session", row.split()[0])["job"] for row in rows]
    assert {job["session"] for job in jobs} == {named, plain}


def test_a_compressed_thread_in_an_old_folder_is_resumed(world, codex):
    codex.limit(3600)
    thread = codex.say("task", *codex.options(codex.other_model))
    codex.mock(scenario="ok")
    old = codex.home / "sessions/2024/02/29"
    old.mkdir(parents=True)
    packed = old / f"{codex.rollout(thread).name}.zst"
    subprocess.run(["zstd", "-q", "--rm", codex.rollout(thread), "-o", packed], check=True)
    # Codex then indexes the file in its new place.
    for index in codex.home.glob("state_*.sqlite*"):
        index.unlink()
    assert sessions(world)[thread]["limit"]["kind"] == "five_hour"

    job = world.queue("add", "-m", "the message")
    world.sql("UPDATE windows SET resets_at = ?", int(time.time()) - 1)
    world.run("tick")

    assert (world.job(job)["state"], world.job(job)["reply"]) == ("done", "Mock reply.")
    assert codex.requests()[-1]["model"] == codex.other_model


def test_an_archived_thread_is_listed_and_waits_to_be_brought_back(world, codex):
    thread = codex.say("task")
    job = world.queue("add", "-m", "the message")
    codex.run([codex.program, "archive", thread])

    world.run("tick")
    assert sessions(world)[thread]["archived"]
    assert world.job(job)["reason_code"] == "archived"
    assert "no session" in world.run("add", "-m", "x", status=2).stderr

    codex.run([codex.program, "unarchive", thread])
    world.run("tick")
    assert codex.prompts() == ["task", "the message"]


def test_a_thread_that_the_user_rewound_is_followed_into_its_new_file(world, codex):
    thread = codex.say("first task")
    codex.limit(3600)
    codex.say("stopped task", session=thread)
    resume = world.queue("resume", "--yes")
    turn = codex.events(thread, "task_started")[-1]["turn_id"]

    codex.ask("thread/revert", threadId=thread, beforeTurnId=turn, opens=thread)
    world.run("tick")

    assert len(list(codex.home.glob("sessions/**/*.jsonl"))) == 2
    assert [each["limit"] for each in world.json("sessions")["sessions"]] == [None]
    assert world.job(resume)["reason_code"] == "went_on"


@pytest.mark.parametrize(
    ("options", "later_config"),
    [
        ([], 'sandbox_workspace_write = { network_access = true, writable_roots = ["~/a"] }'),
        (["--add-dir=~/b", "--config=sandbox_workspace_write.network_access=true"], ""),
        (['--config=default_permissions="own"'], 'sandbox_mode = "danger-full-access"'),
    ],
    ids=["narrower than the config", "wider than the config", "own profile"],
)
def test_a_resume_has_every_detail_of_the_threads_sandbox(world, codex, options, later_config):
    profile = 'permissions.own.filesystem = { ":root" = "read", "~/a" = "none", "~/b" = "write" }'
    for name in "ab":
        (world.home / name).mkdir()
    profile, later_config, *options = (
        each.replace("~", str(world.home)) for each in (profile, later_config, *options)
    )
    if "default_permissions" in str(options):
        later_config += f"\n{profile}"
        codex.configure(profile)
    else:
        options = [*options, *codex.options(mode="workspace-write")]
    thread = codex.say("task", *options)
    codex.configure(later_config)

    world.queue("add", "-m", "the message")
    world.run("tick")

    first, second = (each["permission_profile"] for each in codex.contexts(thread))
    assert second["network"] == first["network"]
    entries = [set(map(str, each["file_system"]["entries"])) for each in (first, second)]
    assert entries[1] == entries[0]


def test_a_command_that_the_sandbox_stops_ends_as_blocked(world, codex):
    codex.say("first task")
    stopped = world.queue("add", "-m", codex.shell("touch made"))
    harmless = world.queue("add", "-m", codex.shell("echo 'x: Read-only file system'"))

    world.run("tick")

    assert [world.job(job)["state"] for job in (stopped, harmless)] == ["blocked", "done"]
    assert "exec_command" in world.job(stopped)["reason"]
