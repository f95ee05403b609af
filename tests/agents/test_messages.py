"""Messages, and each way that a run can end."""

import subprocess
import time

import pytest

from support.agent import CONTINUE
from support.world import epoch, wait_for


def test_three_messages_arrive_in_order_after_the_reset(world, agent):
    session = agent.say("first task")
    reset = agent.limit(15)
    agent.say("stopped task", session=session)
    stopped_at = time.time()
    texts = ["/clear is only a word", "--help $(touch x) `y` 'z'\n\nsecond line", "三つ目"]
    jobs = [world.queue("add", input=text) for text in texts]
    world.serve()

    for job in jobs:
        assert world.wait_for_job(job, state="done")["reply"] == "Mock reply."

    assert [text.strip() for text in agent.prompts(stopped_at)] == texts
    assert all(each["session"] == session for each in agent.requests(stopped_at))
    assert all(each["time"] > reset for each in agent.requests(stopped_at))
    agent.assert_not_forked(session)


def test_a_timed_message_starts_a_new_session(world, agent):
    world.run("config", agent.mode_setting, agent.editing_mode.upper())
    job = world.json("add", "-m", "good morning", "--session", "new", "--at", "+6s")["job"]

    world.run("tick")

    (request,) = agent.requests()
    assert request["time"] >= epoch(job["next_at"])
    (session,) = world.json("sessions")["sessions"]
    assert session["id"] == world.job(job["id"])["session"] == request["session"]
    assert (session["cwd"], session["permission_mode"]) == (str(world.project), agent.editing_mode)


def test_next_window_waits_although_there_is_quota(world, agent):
    agent.say("first task")
    window_end = agent.mock()["window_end"]

    job = world.json("add", "-m", "later", "--next-window")["job"]
    world.run("tick")

    assert epoch(job["next_at"]) == window_end + 1
    assert agent.prompts() == ["first task"]


def test_a_message_that_the_limit_cuts_off_continues_as_a_resume(world, agent):
    agent.say("first task")
    job = world.queue("add", "-m", "long task")
    agent.limit(12, after=1, steps=1)
    world.serve()

    assert world.wait_for_job(job, 120, state="done")["legs_used"] == 2
    assert [text[:9] for text in agent.prompts()] == ["first tas", "long task", "You were "]


def test_a_job_shows_its_files_commits_and_quota(world, agent):
    git = "git -c user.name=A -c user.email=a@example.com"
    subprocess.run(
        f"git init -q && {git} commit -q --allow-empty -m before",
        shell=True,
        check=True,
        cwd=world.project,
        env=world.env,
    )
    agent.say("first task", *agent.allow_tools())
    window_end = agent.mock(used_5h=0.2, climb=0.03)["window_end"]
    target = world.project / "notes.txt"
    commit = agent.shell(f"git add . && {git} commit -m 'Add the notes'")
    prompts = [agent.write(target), agent.write(target / "in a file"), commit]
    jobs = [world.queue("add", "-m", prompt) for prompt in prompts]

    world.run("tick")

    wrote, failed, committed = map(world.job, jobs)
    assert (wrote["files"], wrote["commits"], wrote["quota_used"]) == ([str(target)], [], 6)
    assert epoch(wrote["resets_at"]) == window_end
    assert (failed["files"], failed["quota_used"]) == ([], 6)
    assert [line.split(" ", 1)[1] for line in committed["commits"]] == ["Add the notes"]
    assert str(target) in world.run("show", jobs[0]).stdout.partition("Files changed")[2]
    assert "6% of a five-hour window" in world.run("show", jobs[2]).stdout


def test_denied_tools_end_as_blocked_whatever_the_settings_allow(world, agent):
    agent.say("first task")
    agent.set_defaults(agent.other_model, agent.editing_mode)
    target = world.project / "written"

    job = world.queue("add", "-m", agent.write(target))
    world.run("tick")

    assert world.job(job)["state"] == "blocked"
    assert agent.write_tool in world.job(job)["reason"]
    assert not target.exists()


def test_a_mode_named_for_one_job_does_not_leak_into_the_next(world, agent):
    session = agent.say("first task")
    world.queue("add", "-m", "wide", "--permission-mode", agent.editing_mode)
    world.queue("add", "-m", "narrow")

    world.run("tick")

    modes = [mode for _, mode in agent.turns(session)]
    assert modes == [agent.narrow_mode, agent.editing_mode, agent.narrow_mode]


@pytest.mark.parametrize("scenario", ["throttle", "overloaded", "server_error"])
def test_a_server_fault_is_retried_and_uses_no_leg(world, agent, scenario):
    session = agent.say("first task")
    agent.mock(scenario=scenario)
    job = world.queue("add", "-m", "the message", "--legs", "1")
    world.serve()

    assert world.wait_for_job(job, 120, reason_code="retry")["legs_used"] == 0
    agent.mock(scenario="ok")

    world.wait_for_job(job, state="done")
    assert agent.prompts()[-1].startswith(CONTINUE)
    assert len(agent.turns(session)) == 3


def test_retries_are_bounded_and_the_text_is_kept(world, agent):
    agent.say("first task")
    agent.mock(scenario="overloaded")
    world.run("config", "retries", "1")
    job = world.queue("add", "-m", "the message")

    world.run("tick")

    failed = world.job(job)
    assert (failed["reason_code"], failed["text"]) == ("retries_spent", "the message")
    assert len(agent.prompts()) == 3


def test_nothing_is_sent_while_offline(world, agent):
    agent.say("first task")
    world.run("quota")
    agent.server.kill()
    agent.server.wait()
    agent.forget_quota()
    job = world.queue("add", "-m", "the message")
    world.serve()
    assert world.wait_for_job(job, reason_code="offline")["started_at"] is None

    agent.start_mock(port=agent.url.rpartition(":")[2])

    assert world.wait_for_job(job, state="done")["retries"] == 0
    assert agent.prompts() == ["first task", "the message"]


def test_an_expired_login_needs_the_user_and_then_carries_on(world, agent, desktop):
    agent.say("first task")
    job = world.queue("add", "-m", "the message")
    agent.mock(scenario="expired")
    world.serve()

    world.wait_for_job(job, state="needs_you", reason_code="logged_out")
    assert agent.login_command in desktop.wait_for_notification("login")[1]
    wait_for(lambda: world.json("status")["accounts"][0]["problem"] == "logged_out")
    assert world.log(job).count("logged_out") == 1
    assert "retry" not in world.log(job)
    world.age(6 * 3600)
    wait_for(lambda: len(desktop.notifications()) == 2)

    agent.mock(scenario="ok")
    agent.log_in()

    wait_for(lambda: world.age(700) or world.job(job)["state"] != "needs_you")

    world.wait_for_job(job, 120, state="done")
    served = [each["last_user_text"] for each in agent.requests() if each["status"] == 200]
    # The expiry is found either by a look, or by a run that has recorded the prompt.
    assert served[1:] == ["the message"] or [text[:9] for text in served[1:]] == [CONTINUE[:9]]


def test_a_prompt_that_is_too_long_fails_and_says_so(world, agent):
    agent.mock(scenario="too_long")
    job = world.queue("add", "-m", "the message", "--session", "new")

    world.run("tick")

    assert world.job(job)["state"] == "failed"
    assert "too long" in world.job(job)["reason"]


def test_a_prompt_that_a_hook_blocks_is_not_done(world, agent):
    agent.add_hook("UserPromptSubmit", """echo '{"decision":"block","reason":"no"}'""")
    job = world.queue("add", "-m", "the message", "--session", "new")

    world.run("tick")
    assert world.job(job)["state"] == "failed"

    agent.remove_hooks()
    world.run("retry", job)
    world.run("tick")
    assert agent.prompts() == ["the message"]
