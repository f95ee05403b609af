"""The queue and the rules, with the built-in stand-in for an agent."""

import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.transcripts import Transcript, limit, prompt, reply, stamp
from support.world import REKINDLE, epoch, wait_for


def stopped(world, title="task", ago=0, **options):
    at = time.time() - ago
    transcript = Transcript(
        world, prompt(title), limit(int(at) + 3600, timestamp=stamp(at)), **options
    )
    os.utime(transcript.path, (at, at))
    return transcript


def test_the_likeliest_session_is_the_latest_in_this_folder(stand_in):
    here = stopped(stand_in, ago=600)
    stopped(stand_in, ago=1200)
    elsewhere = stopped(stand_in, cwd=stand_in.home)
    Transcript(stand_in, prompt("finished"), reply())

    assert stand_in.json("resume", "--yes")["job"]["session"] == here.id
    assert stand_in.json("resume", "--yes", cwd="/")["job"]["session"] == elsewhere.id


def test_the_picker_takes_a_number_and_never_guesses(stand_in):
    stopped(stand_in, "newer")
    older = stopped(stand_in, "older", ago=600)

    assert "--yes" in stand_in.run("resume", status=2).stderr
    stand_in.run("resume", input="3\n", status=2)
    stand_in.run("resume", input="2\n")

    assert [job["session"] for job in stand_in.json("list")["jobs"]] == [older.id]


def test_resuming_twice_makes_one_job_and_abandoned_sessions_stay_asleep(stand_in):
    recent = stopped(stand_in)
    abandoned = stopped(stand_in, ago=5 * 86400)

    stand_in.run("resume", "--all")
    stand_in.run("resume", recent.id[:8].upper(), "--legs", "5")

    assert [(job["session"], job["legs"]) for job in stand_in.json("list")["jobs"]] == [
        (recent.id, 5)
    ]
    assert stand_in.json("resume", abandoned.id)["job"]["session"] == abandoned.id


def test_a_session_that_is_not_stopped_is_not_resumed(stand_in):
    finished = Transcript(stand_in, prompt("task"), reply())

    stand_in.run("resume", "--yes", status=1)
    assert "--watch" in stand_in.run("resume", finished.id, status=1).stderr


def test_edit_move_cancel_and_retry(stand_in):
    transcript = Transcript(stand_in, prompt("task"), reply())
    first, second, third, fourth = (
        stand_in.queue("add", "-m", text, "--at", "+1d") for text in "abcd"
    )

    stand_in.run("edit", first, "-m", "edited", "--on-reset")
    stand_in.run("retry", second)
    stand_in.run("move", second)
    stand_in.run("cancel", third)
    stand_in.run("tick")
    assert transcript.prompts() == ["task", "b", "edited"]

    stand_in.run("retry", first, status=1)
    stand_in.run("edit", first, "-m", "again", status=1)
    assert stand_in.json("retry", third)["job"]["state"] == "waiting"
    assert [job["id"] for job in stand_in.json("cancel", "--all")["jobs"]] == [fourth, third]
    assert stand_in.json("list")["jobs"] == []


def test_the_latest_session_is_fixed_when_the_message_is_queued(stand_in):
    (stand_in.home / "link").symlink_to(stand_in.project)
    then = Transcript(stand_in, prompt("task"), reply())
    stand_in.run("add", "-m", "the message", "--project", stand_in.home / "link")
    later = Transcript(stand_in, prompt("task"), reply())

    stand_in.run("tick")

    assert (then.prompts(), later.prompts()) == (["task", "the message"], ["task"])


def test_many_hosts_and_writers_deliver_each_message_once(stand_in):
    transcript = Transcript(stand_in, prompt("task"), reply())
    stand_in.serve()
    stand_in.serve()

    with ThreadPoolExecutor(8) as pool:
        ticks = [pool.submit(stand_in.run, "tick") for _ in range(3)]
        jobs = list(pool.map(lambda n: stand_in.queue("add", "-m", f"message {n}."), range(20)))
    for job in jobs:
        stand_in.wait_for_job(job, state="done")

    assert all(tick.result().stderr == "" for tick in ticks)
    assert sorted(transcript.prompts()[1:]) == sorted(f"message {n}." for n in range(20))


@pytest.mark.parametrize("missing", ["folder", "session"])
def test_a_job_carries_on_once_what_was_missing_is_back(stand_in, missing):
    folder = stand_in.home / "other"
    folder.mkdir()
    transcript = Transcript(stand_in, prompt("task"), reply(), cwd=folder)
    job = stand_in.queue("add", "-m", "the message", "--project", folder)
    path = folder if missing == "folder" else transcript.path

    path.rename(stand_in.home / "away")
    stand_in.run("tick")
    assert stand_in.job(job)["reason_code"] == f"no_{missing}"

    (stand_in.home / "away").rename(path)
    stand_in.run("tick")
    assert stand_in.job(job)["state"] == "done"


def test_an_unconfirmed_hand_over_needs_the_user_and_is_not_repeated(stand_in):
    transcript = Transcript(stand_in, prompt("task"), reply())
    with socket.socket(socket.AF_UNIX) as inbox:
        inbox.bind(str(stand_in.runtime / "inbox"))
        inbox.listen()
        entry = {
            "pid": os.getpid(),
            "sessionId": transcript.id,
            "status": "idle",
            "messagingSocketPath": inbox.getsockname(),
        }
        (stand_in.config / "sessions").mkdir()
        (stand_in.config / "sessions/1.json").write_text(json.dumps(entry))
        job = stand_in.queue("add", "-m", "the message")
        stand_in.run("tick")
        stand_in.run("tick")

        inbox.setblocking(False)
        with inbox.accept()[0] as connection:
            assert json.loads(connection.recv(4096))["message"]["content"] == "the message"
        pytest.raises(BlockingIOError, inbox.accept)
    assert stand_in.job(job)["reason_code"] == "unconfirmed"

    transcript.append(
        prompt("Another session sent: the message", origin={"kind": "peer"}), reply("Late.")
    )
    stand_in.run("tick")
    assert (stand_in.job(job)["state"], stand_in.job(job)["reply"]) == ("done", "Late.")


def test_queuing_says_whether_anything_will_run_it(stand_in):
    unserved = stand_in.json("add", "-m", "x", "--session", "new", "--at", "+2h")
    stand_in.serve()
    served = stand_in.json("add", "-m", "x", "--session", "new", "--at", "+2h")

    assert not unserved["will_run"]
    assert "rekindle serve" in unserved["forecast"][0]
    assert served["will_run"]
    assert served["forecast"][0].startswith("Will run at ")


def test_rules_across_a_change_of_the_clocks(stand_in):
    stand_in.run("preheat", "add", "daily", "6:00")

    steps = stand_in.json("plan", "--from", "2030-03-29 12:00", "--days", "3")["steps"]

    assert [step["at"] for step in steps] == [
        "2030-03-30T00:00:15Z",
        "2030-03-30T23:00:15Z",
        "2030-03-31T23:00:15Z",
    ]


def test_pause_off_on_and_remove(stand_in):
    def n_pings():
        return len(stand_in.json("plan", "--days", "10")["steps"])

    stand_in.env["TZ"] = "UTC"
    (rule,) = stand_in.json("preheat", "add", "daily", "9:00")["rules"]
    for command, expected in [
        ("pause +4d", 6),
        ("off", 0),
        ("on", 10),
        (f"remove {rule['id']}", 0),
    ]:
        stand_in.run("preheat", *command.split())
        assert n_pings() == expected
    assert stand_in.json("list", "--all")["jobs"] == []


def test_the_three_forms_of_a_single_ping(stand_in):
    def ping_time(*form):
        return stand_in.json("preheat", *form)["job"]["next_at"]

    assert ping_time("at", "2030-01-01T15:03:07Z") == "2030-01-01T15:03:07Z"
    assert ping_time("reset", "2030-01-02T20:00Z") == "2030-01-02T15:00:15Z"
    before = int(time.time())
    assert before + 7200 <= epoch(ping_time("+2h")) <= time.time() + 7200


def test_work_stays_with_its_account(stand_in):
    other = stand_in.home / "work-config"
    other.mkdir()
    stand_in.run("account", "add", "work", other)
    job = stand_in.queue("add", "-m", "x", "--session", "new", "--account", "work")
    stand_in.run("account", "remove", "work", status=1)

    stand_in.run("tick", env={"CLAUDE_CONFIG_DIR": str(stand_in.config)})

    assert stand_in.job(job)["state"] == "done"
    assert (len(list(other.glob("projects/*/*"))), list(stand_in.config.glob("projects"))) == (
        1,
        [],
    )
    assert [each["name"] for each in stand_in.json("account", "remove", "work")["accounts"]] == [
        "claude"
    ]


def test_rehearse_needs_no_agent_and_leaves_nothing_behind(world):
    stages = world.json("rehearse")["stages"]

    assert [each["stage"] for each in stages] == ["limit", "wait", "resume", "preheat"]
    wait_for(lambda: not world.processes("work"))
    assert list(world.runtime.iterdir()) == list(world.config.iterdir()) == []


def test_every_command_prints_one_json_object(stand_in):
    stopped(stand_in)
    job = stand_in.queue("resume", "--yes")
    commands = f"status,quota,plan,sessions,list,show {job},log,config,config legs,account,"
    commands += "preheat,doctor,takeover,tick,uninstall"

    for command in commands.split(","):
        assert isinstance(stand_in.json(*command.split(), status=None), dict)


def install(path):
    path.parent.mkdir(parents=True)
    path.write_text(f'#!/bin/sh\nenv >"$HOME/seen"\nexec "{REKINDLE}" stand-in claude "$@"\n')
    path.chmod(0o755)


@pytest.mark.parametrize("folder", [".local/bin", ".nvm/versions/node/v24.1.0/bin"])
def test_the_cli_is_found_again_after_it_has_moved(world, folder):
    old = world.home / "old/claude"
    install(old)
    job = world.queue(
        "add", "-m", "x", "--session", "new", env={"PATH": f"{old.parent}:{world.env['PATH']}"}
    )

    old.unlink()
    world.run("tick")
    assert world.job(job)["reason_code"] == "no_cli"

    install(world.home / folder / "claude")
    world.age(700)
    world.run("tick")
    assert world.job(job)["state"] == "done"


def test_a_gateway_for_a_key_never_gets_the_subscription(world):
    install(world.home / ".local/bin/claude")
    shell = {
        "ANTHROPIC_API_KEY": "invented",
        "ANTHROPIC_BASE_URL": "https://gateway.invalid",
        "CLAUDECODE": "1",
        "CLAUDE_CODE_OAUTH_TOKEN": "invented",
    }

    world.run("quota", env=shell)

    names = {line.partition("=")[0] for line in Path(world.home / "seen").read_text().splitlines()}
    assert names & set(shell) == {"CLAUDE_CODE_OAUTH_TOKEN"}


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        ("echo 'error: unknown option' >&2; exit 1", "error"),
        (
            """echo '{"type":"result","is_error":true,"""
            """ "startup_failure_reason":"resume_target_not_found"}'""",
            "error",
        ),
        (
            """echo '{"type":"system","subtype":"init","apiKeySource":"ANTHROPIC_API_KEY"}'
exec sleep 99""",
            "error",
        ),
        (
            """echo '{"type":"assistant","is_api_error_message":true,"""
            """ "message":{"content":"Credit balance is too low"}}'""",
            "spend_cap",
        ),
        (
            f'"{REKINDLE}" stand-in claude "$@" >/dev/null\n'
            """echo '{"subtype":"task_started"}
{"type":"assistant","message":{"content":"A sub-agent is on it."}}
{"type":"result","num_turns":1}'; kill $$""",
            "retries_spent",
        ),
        ("head -c 9999999 /dev/urandom", "retries_spent"),
    ],
    ids=[
        "unknown flag",
        "unknown session",
        "key after all",
        "spend cap",
        "background work",
        "rubbish",
    ],
)
def test_a_run_that_goes_wrong_says_so_and_keeps_the_text(world, run, reason):
    script = world.home / "odd-claude"
    script.write_text(
        "#!/bin/sh\n"
        f'case "$*" in *--input-format*) exec "{REKINDLE}" stand-in claude "$@";; esac\n{run}\n'
    )
    script.chmod(0o755)
    world.run("config", "claude.path", script)
    world.run("config", "retries", "0")
    job = world.queue("add", "-m", "the message", "--session", "new")

    world.run("tick")

    assert (world.job(job)["reason_code"], world.job(job)["text"]) == (reason, "the message")
