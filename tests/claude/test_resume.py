"""Resuming closed sessions, judged by the mock's request log and the transcript."""

import os
import signal
import time

import pytest

from support.claude import CLAUDE, Terminal
from support.world import REKINDLE, epoch, wait_for

CONTINUE = "You were interrupted"
SLOW_TOOL = 'MOCK_TOOL Bash {"command": "sleep 987"}'


def test_a_stopped_session_goes_on_once_just_after_the_reset(world, claude, desktop):
    options = ("--model", "sonnet", "--effort", "high", "--permission-mode", "acceptEdits")
    session = claude.say("first task", *options)
    reset = claude.limit(15, reply="Tests <b>pass</b> & more")
    claude.say("second task", *options, session=session)
    claude.settings(model="haiku", permissions={"defaultMode": "plan"})
    stopped_at = time.time()
    world.serve()

    queued = world.json("resume", "--yes", cwd=world.home)
    assert queued["will_run"]
    assert epoch(queued["job"]["next_at"]) == reset + 1
    job = world.wait_for_job(queued["job"]["id"], state="done")

    (request,) = claude.requests(stopped_at)
    assert reset < request["time"] < reset + 30
    assert (request["session"], request["effort"]) == (session, "high")
    assert "sonnet" in request["model"]
    assert request["last_user_text"].startswith(CONTINUE)
    assert all(each["time"] > reset for each in claude.requests(stopped_at, "/api/oauth/usage"))

    prompt = [each for each in claude.records(session) if each["type"] == "user"][-1]
    assert (prompt["cwd"], prompt["permissionMode"]) == (str(world.project), "acceptEdits")
    claude.assert_not_forked(session)
    assert (job["legs_used"], job["reply"]) == (1, "Tests <b>pass</b> & more")
    title, body = desktop.wait_for_notification("Finished")
    assert "second task" in title
    assert "Tests &lt;b&gt;pass&lt;/b&gt; &amp; more" in body


@pytest.mark.long
@pytest.mark.parametrize("trouble", ["stale cache", "fast clock"])
def test_it_is_later_but_never_refused(world, claude, trouble):
    reset = claude.limit(15, lag=30 if trouble == "fast clock" else 0)
    if trouble == "stale cache":
        world.run("quota")
    claude.say("task")
    stopped_at = time.time()
    world.serve()

    job = world.queue("resume", "--yes")
    world.wait_for_job(job, 150, state="done")

    (request,) = claude.requests(stopped_at)
    assert request["status"] == 200
    assert request["time"] < reset + 120
    assert "late_reset" in world.log(job)


def test_a_task_goes_on_for_its_legs_and_then_says_so(world, claude, desktop):
    claude.limit(8)
    claude.say("endless task")
    claude.mock(climb=0.5, used_5h=0, window=8, steps=1000)
    stopped_at = time.time()
    job = world.queue("resume", "--yes", "--legs", "1", "--prompt", "my own words")
    assert world.json("edit", job, "--legs", "2")["job"]["legs"] == 2
    world.serve()

    ended = world.wait_for_job(job, 150, state="failed")

    assert (ended["reason_code"], ended["legs_used"]) == ("legs_spent", 2)
    first, second = claude.prompts(stopped_at)
    assert first == "my own words"
    assert second.startswith(CONTINUE)
    assert [each["status"] for each in claude.requests(stopped_at)] == [200, 200, 429] * 2
    desktop.wait_for_notification("all of its legs are used")


def test_three_stopped_sessions_go_one_after_another(world, claude):
    claude.limit(20)
    sessions = [claude.say(f"task {number}") for number in range(3)]
    claude.mock(delay=1)
    stopped_at = time.time()
    jobs = world.json("resume", "--all")["jobs"]
    world.serve()

    for job in jobs:
        world.wait_for_job(job["id"], state="done")

    requests = claude.requests(stopped_at)
    assert [each["session"] for each in requests] == [job["session"] for job in jobs]
    assert {each["session"] for each in requests} == set(sessions)
    assert all(later["time"] - each["time"] >= 1 for each, later in zip(requests, requests[1:]))


def test_an_early_reset_is_caught(world, claude):
    claude.limit(3 * 86400, "weekly")
    claude.say("task")
    stopped_at = time.time()
    world.serve()
    job = world.queue("resume", "--yes")
    assert world.job(job)["reason_code"] == "weekly"

    claude.mock(scenario="ok")
    claude.forget_quota()

    world.wait_for_job(job, state="done")
    assert len(claude.requests(stopped_at)) == 1


def test_it_stands_down_if_the_user_went_on(world, claude):
    claude.limit(3600)
    session = claude.say("task")
    job = world.queue("resume", "--yes")
    world.serve()

    claude.mock(scenario="ok")
    claude.say("I will go on myself", session=session)

    world.wait_for_job(job, state="skipped", reason_code="went_on")
    assert claude.prompts() == ["task", "I will go on myself"]


@pytest.mark.parametrize("is_stopped", [True, False])
def test_watching_costs_nothing_until_the_limit(world, claude, is_stopped):
    gate = world.runtime / "gate"
    task = f'MOCK_TOOL Bash {{"command": "until [ -e {gate} ]; do sleep 0.1; done"}}'
    world.start(CLAUDE, "-p", task, "--allowedTools", "Bash")
    wait_for(lambda: any(each["open"] for each in world.json("sessions")["sessions"]))
    world.serve()
    job = world.queue("resume", "--watch", "--yes")
    assert world.job(job)["reason_code"] == "watching"

    if is_stopped:
        claude.limit(8)
    gate.touch()

    ended = world.wait_for_job(job, 120, state="done")
    assert ended["reason_code"] == ("finished" if is_stopped else "watch_ended")
    assert len(claude.prompts()) == (2 if is_stopped else 1)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--fallback-model", "sonnet"], "finished"),
        (["--on-model-limit", "stop"], "model_stop"),
        ([], "model"),
    ],
)
def test_the_user_chooses_at_a_models_weekly_limit(world, claude, options, reason):
    reset = claude.limit(2 * 86400, "opus")
    claude.say("task", "--model", "opus")
    stopped_at = time.time()

    job = world.queue("resume", "--yes", *options)
    world.run("tick")

    job = world.job(job)
    assert job["reason_code"] == reason
    models = [each["model"].split("-")[1] for each in claude.requests(stopped_at)]
    assert models == (["sonnet"] if reason == "finished" else [])
    assert reason != "model" or epoch(job["next_at"]) == reset + 1


def start_slow_tool(world, claude):
    claude.settings(permissions={"allow": ["Bash"]})
    session = claude.say("first task", "--effort", "low", "--permission-mode", "acceptEdits")
    server = world.serve()
    job = world.queue("add", "-m", SLOW_TOOL)
    wait_for(lambda: world.processes("sleep", "987"))
    return session, job, server


def test_cancel_stops_the_run_and_its_tools(world, claude, desktop):
    _, job, server = start_slow_tool(world, claude)
    world.wait_for_job(job, activity="Bash: sleep 987")
    desktop.wait_for_notification("working again")

    server.terminate()
    assert server.wait() == 0
    assert world.job(job)["state"] == "running"
    assert [each[:2] for each in desktop.inhibitors()] == [["sleep", "Rekindle"]]

    assert world.json("cancel", job[:5])["job"]["state"] == "cancelled"
    assert not world.processes("sleep", "987")
    assert not world.processes("--resume")
    wait_for(lambda: not desktop.inhibitors())


@pytest.mark.parametrize("victims", [["runner"], ["agent"], ["agent", "runner"]])
def test_a_killed_run_continues_and_its_prompt_is_not_sent_again(world, claude, victims):
    session, job, _ = start_slow_tool(world, claude)
    wait_for(lambda: any("tool_use" in str(each) for each in claude.records(session)[-6:]))
    pids = {"runner": world.processes("work", "run"), "agent": world.processes("--resume")}

    for victim in victims:
        os.kill(pids[victim][0], signal.SIGKILL)

    assert world.wait_for_job(job, state="done")["legs_used"] == 1
    assert not world.processes("sleep", "987")
    assert [text[:9] for text in claude.prompts()] == ["first tas", "MOCK_TOOL", CONTINUE[:9]]


def test_takeover_stops_the_run_and_opens_the_session(world, claude):
    session, job, _ = start_slow_tool(world, claude)
    behind = world.queue("add", "-m", "the next message")

    terminal = Terminal(claude, command=["env", "-C", "/", REKINDLE, "takeover"])
    terminal.session = session
    terminal.wait_for_status("idle")

    terminal.wait_for_text("accept edits on")
    terminal.wait_for_text("first task")
    assert world.processes("--resume", session, "--effort", "low")
    assert not world.processes("sleep", "987")
    assert world.job(job)["reason_code"] == "taken_over"
    assert "fork" in world.run("takeover", job, status=1).stderr
    assert world.wait_for_job(behind, 120, state="done")["route"] == "inbox"
    claude.assert_not_forked(session)
