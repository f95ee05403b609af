"""Commands typed into the real terminal clients, and gears with the real hooks."""

import time

import pytest

from support import claude as claude_support
from support import codex as codex_support
from support.agent import CONTINUE
from support.world import epoch, wait_for


def stop_in_terminal(agent, seconds):
    """Returns the terminal and the time of the reset."""
    if agent.name == "claude":
        terminal = claude_support.Terminal(agent)
        terminal.say("first task")
        reset = agent.limit(seconds)
        terminal.say("stopped task", expect="hit your")
        wait_for(lambda: "automatically" in str(agent.records(terminal.session)))
        # A command that comes sooner passes for one that was typed during the turn.
        armed_at = time.time()
        wait_for(lambda: time.time() > armed_at + 3)
        return terminal, reset
    terminal = codex_support.Terminal(agent)
    reset = agent.limit(seconds)
    terminal.paste("stopped task")
    terminal.wait_for_turns(2)
    return terminal, reset


@pytest.mark.long
def test_commands_work_at_the_limit_and_the_message_goes_after_the_reset(world, agent):
    sigil = {"claude": "/", "codex": "$"}[agent.name]
    world.run("install", "--trust")
    terminal, reset = stop_in_terminal(agent, 3600)
    stopped_at = time.time()

    terminal.paste(f'{sigil}delay list the "open" bugs')
    terminal.wait_for_text("It is due at")
    *resume, message = world.json("list")["jobs"]
    assert message["id"] in terminal.screen() and epoch(message["next_at"]) == reset + 1
    assert len(resume) == (agent.name == "claude")
    terminal.paste("开启自动档：Session")
    terminal.wait_for_text("on for this session")
    terminal.paste(f"{sigil}rekindle status")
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
    # `claude -p` may end its last hook before that has started, which leaves it to the sweep.
    if agent.name == "claude":
        world.sql("UPDATE notes SET value = value - 301 WHERE key = 'swept-at'")
        world.run("tick")

    (job,) = wait_for(lambda: world.json("list")["jobs"])
    assert (job["session"], job["origin"]) == (session, "limit")
    assert "Split the parser" in world.run("log", "--jsonl").stdout


def test_near_the_wall_the_model_is_asked_to_pause_and_is_resumed(world, agent):
    options = agent.allow_tools()
    world.run("install", "--trust")
    reset = agent.mock(used_5h=0.98, window_end="+3600")["window_end"]
    agent.forget_quota()
    world.run("auto", "on")

    session = agent.say(agent.shell("true"), *options)

    audit = world.run("log", "--jsonl").stdout
    assert audit.count("asked-to-pause") == 1
    assert "The usage limit is almost reached" in str(agent.records(session))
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
