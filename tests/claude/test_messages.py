"""Messages, and each way that a run can end."""

import json
import subprocess
import time

import pytest

from support.world import epoch, wait_for


def test_three_messages_arrive_in_order_after_the_reset(world, claude):
    session = claude.say("first task")
    reset = claude.limit(15)
    claude.say("stopped task", session=session)
    stopped_at = time.time()
    texts = ["/clear is only a word", "--help $(touch x) `y` 'z'\n\nsecond line", "三つ目"]
    jobs = [world.queue("add", input=text) for text in texts]
    world.serve()

    for job in jobs:
        assert world.wait_for_job(job, state="done")["reply"] == "Mock reply."

    assert [text.strip() for text in claude.prompts(stopped_at)] == texts
    assert all(each["session"] == session for each in claude.requests(stopped_at))
    assert all(each["time"] > reset for each in claude.requests(stopped_at))
    claude.assert_not_forked(session)


def test_a_timed_message_starts_a_new_session(world, claude):
    world.run("config", "permission-mode", "accept-edits")
    job = world.json("add", "-m", "good morning", "--session", "new", "--at", "+6s")["job"]

    world.run("tick")

    (request,) = claude.requests()
    assert request["time"] >= epoch(job["next_at"])
    (session,) = world.json("sessions")["sessions"]
    assert session["id"] == job["session"] == request["session"]
    assert (session["cwd"], session["permission_mode"]) == (str(world.project), "acceptEdits")


def test_next_window_waits_although_there_is_quota(world, claude):
    claude.say("first task")
    window_end = claude.mock()["window_end"]

    job = world.json("add", "-m", "later", "--next-window")["job"]
    world.run("tick")

    assert epoch(job["next_at"]) == window_end + 1
    assert claude.prompts() == ["first task"]


def test_a_message_that_the_limit_cuts_off_continues_as_a_resume(world, claude):
    claude.say("first task")
    job = world.queue("add", "-m", "long task")
    claude.limit(12, after=1, steps=1)
    world.serve()

    assert world.wait_for_job(job, 120, state="done")["legs_used"] == 2
    assert [text[:9] for text in claude.prompts()] == ["first tas", "long task", "You were "]


def test_a_job_shows_its_files_commits_and_quota(world, claude):
    git = "git -c user.name=A -c user.email=a@example.com"
    subprocess.run(
        f"git init -q && {git} commit -q --allow-empty -m before",
        shell=True,
        check=True,
        cwd=world.project,
        env=world.env,
    )
    claude.settings(permissions={"allow": ["Bash", "Write", "Edit"]})
    claude.say("first task")
    window_end = claude.mock(used_5h=0.2, climb=0.03)["window_end"]
    target = world.project / "notes.txt"
    calls = {
        "Write": {"file_path": str(target), "content": "x"},
        "Edit": {"file_path": str(world.project / "missing"), "old_string": "a", "new_string": "b"},
        "Bash": {"command": f"git add . && {git} commit -m 'Add the notes'"},
    }
    jobs = [world.queue("add", "-m", f"MOCK_TOOL {n} {json.dumps(c)}") for n, c in calls.items()]

    world.run("tick")

    wrote, failed, committed = map(world.job, jobs)
    assert (wrote["files"], wrote["commits"], wrote["quota_used"]) == ([str(target)], [], 6)
    assert epoch(wrote["resets_at"]) == window_end
    assert (failed["files"], failed["quota_used"]) == ([], 6)
    assert [line.split(" ", 1)[1] for line in committed["commits"]] == ["Add the notes"]
    assert str(target) in world.run("show", jobs[0]).stdout.partition("Files changed")[2]
    assert "6% of a five-hour window" in world.run("show", jobs[2]).stdout


def test_denied_tools_end_as_blocked_whatever_the_settings_allow(world, claude):
    claude.say("first task")
    claude.settings(permissions={"defaultMode": "acceptEdits"})
    target = world.project / "written"
    call = json.dumps({"file_path": str(target), "content": "x"})

    job = world.queue("add", "-m", f"MOCK_TOOL Write {call}")
    world.run("tick")

    assert world.job(job)["state"] == "blocked"
    assert "Write" in world.job(job)["reason"]
    assert not target.exists()


def test_a_mode_named_for_one_job_does_not_leak_into_the_next(world, claude):
    session = claude.say("first task")
    world.queue("add", "-m", "wide", "--permission-mode", "acceptEdits")
    world.queue("add", "-m", "narrow")

    world.run("tick")

    modes = [each["permissionMode"] for each in claude.records(session) if each["type"] == "user"]
    assert modes == ["default", "acceptEdits", "default"]


@pytest.mark.parametrize("scenario", ["throttle", "overloaded", "server_error"])
def test_a_server_fault_is_retried_and_uses_no_leg(world, claude, scenario):
    claude.say("first task")
    claude.mock(scenario=scenario)
    job = world.queue("add", "-m", "the message", "--legs", "1")
    world.serve()

    assert world.wait_for_job(job, reason_code="retry")["legs_used"] == 0
    claude.mock(scenario="ok")

    world.wait_for_job(job, state="done")
    assert claude.prompts().count("the message") == 1


def test_retries_are_bounded_and_the_text_is_kept(world, claude):
    claude.say("first task")
    claude.mock(scenario="server_error")
    world.run("config", "retries", "1")
    job = world.queue("add", "-m", "the message")

    world.run("tick")

    failed = world.job(job)
    assert (failed["reason_code"], failed["text"]) == ("retries_spent", "the message")
    assert len(claude.prompts()) == 3


def test_nothing_is_sent_while_offline(world, claude):
    claude.say("first task")
    world.run("quota")
    claude.server.kill()
    claude.server.wait()
    claude.forget_quota()
    job = world.queue("add", "-m", "the message")
    world.serve()
    assert world.wait_for_job(job, reason_code="offline")["started_at"] is None

    claude.start_mock(port=claude.url.rpartition(":")[2])

    assert world.wait_for_job(job, state="done")["retries"] == 0
    assert claude.prompts() == ["first task", "the message"]


def test_an_expired_login_needs_the_user_and_then_carries_on(world, claude, desktop):
    claude.say("first task")
    job = world.queue("add", "-m", "the message")
    claude.mock(scenario="expired")
    world.serve()

    world.wait_for_job(job, state="needs_you", reason_code="logged_out")
    assert "claude auth login" in desktop.wait_for_notification("login")[1]
    wait_for(lambda: world.json("status")["accounts"][0]["problem"] == "logged_out")
    assert world.log(job).count("logged_out") == 1
    world.age(6 * 3600)
    wait_for(lambda: len(desktop.notifications()) == 2)

    claude.mock(scenario="ok")
    claude.log_in()

    wait_for(lambda: world.age(700) or world.job(job)["state"] != "needs_you")

    world.wait_for_job(job, 120, state="done")
    served = [each["last_user_text"] for each in claude.requests() if each["status"] == 200]
    assert [text[:9] for text in served] == ["first tas", "You were "]


def test_a_prompt_that_is_too_long_fails_and_says_so(world, claude):
    claude.mock(scenario="too_long")
    job = world.queue("add", "-m", "the message", "--session", "new")

    world.run("tick")

    assert world.job(job)["state"] == "failed"
    assert "too long" in world.job(job)["reason"]


def test_a_prompt_that_a_hook_blocks_is_not_done(world, claude):
    hook = {"type": "command", "command": """echo '{"decision":"block","reason":"no"}'"""}
    claude.settings(hooks={"UserPromptSubmit": [{"hooks": [hook]}]})
    job = world.queue("add", "-m", "the message", "--session", "new")

    world.run("tick")
    assert world.job(job)["state"] == "failed"

    claude.settings()
    world.run("retry", job)
    world.run("tick")
    assert claude.prompts() == ["the message"]


def test_a_login_that_gives_no_readings_goes_a_minute_after_the_reset(world, claude):
    world.env["CLAUDE_CODE_OAUTH_TOKEN"] = "invented-environment-token"
    assert world.json("quota")["accounts"][0]["last_look"] == "unsupported"
    world.queue("add", "-m", "no reading, no limit", "--session", "new")
    world.run("tick")
    reset = claude.limit(3600)
    claude.say("task")

    job = world.json("resume", "--yes")["job"]

    assert epoch(job["next_at"]) == reset + 60
    assert claude.prompts() == ["no reading, no limit", "task"]
    stored = b"".join(path.read_bytes() for path in world.data.iterdir() if path.is_file())
    assert b"invented" not in stored


def test_a_rejected_token_is_not_tried_for_ever(world, claude):
    world.env["CLAUDE_CODE_OAUTH_TOKEN"] = "invented-environment-token"
    world.run("config", "retries", "1")
    claude.mock(scenario="expired")
    job = world.queue("add", "-m", "the message", "--session", "new")
    world.serve()

    world.wait_for_job(job, reason_code="retries_spent")
    assert world.log(job).count("sent") == 2
