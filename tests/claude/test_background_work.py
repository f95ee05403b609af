"""Sub-agents and commands that go on after the last turn."""

import pytest

from support.agent import CONTINUE, call_tool
from support.clock import Clock
from support.flatpak import IS_FLATPAK
from support.world import wait_for


def test_a_job_is_not_done_before_its_sub_agent(world, claude):
    claude.allow_tools()
    # The CLI's own bound is ten minutes, so the test can only show that it is lifted.
    task = claude.shell("printenv CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS > bound")
    prompt = call_tool("Agent", description="look", prompt=task, run_in_background=True)
    job = world.queue("add", "-m", prompt, "--session", "new", "--permission-mode", "acceptEdits")

    world.run("tick")

    world.wait_for_job(job, state="done")
    assert (world.project / "bound").read_text() == "0\n"


@pytest.mark.skipif(IS_FLATPAK, reason="The moved clock does not reach the host's CLI")
def test_a_server_that_is_left_running_does_not_hold_the_job(world, claude):
    claude.allow_tools()
    clock = Clock(world)
    prompt = call_tool("Bash", command="sleep 987", run_in_background=True)
    job = world.queue("add", "-m", prompt, "--session", "new", "--permission-mode", "acceptEdits")
    world.serve()
    wait_for(lambda: world.processes("sleep", "987") and len(claude.requests()) == 2)

    # The CLI's timers go by the same clock.
    clock.spend(3600)

    world.wait_for_job(job, state="done")
    assert CONTINUE not in str(claude.prompts())
