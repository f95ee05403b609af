"""Commands typed into the real terminal clients, and gears with the real hooks."""

import time

import pytest

from support import claude as claude_support
from support import codex as codex_support
from support.agent import CONTINUE
from support.world import wait_for


def stop_in_terminal(agent, seconds):
    """Returns the terminal, a way to type into it, and the time of the reset."""
    if agent.name == "claude":
        terminal = claude_support.Terminal(agent)
        terminal.say("first task")
        reset = agent.limit(seconds)
        terminal.say("stopped task", expect="hit your")
        wait_for(lambda: "automatically" in str(agent.records(terminal.session)))
        return terminal, terminal.type, reset
    terminal = codex_support.Terminal(agent)
    reset = agent.limit(seconds)
    terminal.paste("stopped task")
    terminal.wait_for_turns(2)
    return terminal, terminal.paste, reset


@pytest.mark.long
def test_commands_work_at_the_limit_and_the_message_goes_after_the_reset(world, agent):
    sigil = {"claude": "/", "codex": "$"}[agent.name]
    world.run("install", "--trust")
    terminal, type_in, _ = stop_in_terminal(agent, 3600)
    stopped_at = time.time()

    type_in(f'{sigil}delay list the "open" bugs')
    terminal.wait_for_text("Waiting for")
    message = world.json("list")["jobs"][-1]
    terminal.wait_for_text(message["id"])
    type_in("开启自动档：Session")
    terminal.wait_for_text("on for this session")
    type_in(f"{sigil}rekindle status")
    terminal.wait_for_text("Relays: 1")
    assert not agent.requests(stopped_at)

    agent.mock(scenario="ok", until=0)
    agent.forget_quota()
    world.serve()

    world.wait_for_job(message["id"], 150, state="done")
    first, second = agent.prompts(stopped_at)
    assert CONTINUE in first and 'list the "open" bugs' in second
    assert {job["session"] for job in world.json("list", "--all")["jobs"]} == {terminal.session}
    agent.assert_not_forked(terminal.session)


def test_with_a_gear_on_the_limit_queues_its_own_resume(world, agent):
    world.run("install", "--trust")
    world.run("auto", "on")
    agent.limit(3600)

    session = agent.say("Split the parser")

    (job,) = wait_for(lambda: world.json("list")["jobs"])
    assert (job["session"], job["origin"]) == (session, "limit")
    assert "Split the parser" in world.run("log", "--jsonl").stdout


def test_near_the_wall_the_model_is_asked_to_pause_and_is_resumed(world, agent):
    world.run("install", "--trust")
    reset = agent.mock(used_5h=0.98, window_end="+3600", steps=3)["window_end"]
    agent.forget_quota()
    world.run("auto", "on")

    session = agent.say("Split the parser", *agent.allow_tools())

    assert str(agent.records(session)).count("The usage limit is almost reached") >= 1
    assert world.run("log", "--jsonl").stdout.count("asked-to-pause") == 1
    world.run("tick")
    (job,) = world.json("list")["jobs"]
    assert (job["origin"], job["state"]) == ("pause", "waiting")
    assert world.sql("SELECT not_before FROM jobs")[0][0] == pytest.approx(reset + 1, abs=1)


def test_a_message_that_looks_like_a_command_reaches_the_model(world, agent):
    world.run("install", "--trust")
    session = agent.say("first task")
    job = world.queue("add", "-m", "彻底卸载自动档", "--session", session)

    world.run("tick")

    world.wait_for_job(job, state="done")
    assert agent.prompts()[-1] == "彻底卸载自动档"
