"""Sub-agents that work on after the last turn."""

from support.agent import call_tool


def test_a_job_is_not_done_before_its_sub_agent(world, claude):
    claude.allow_tools()
    # The CLI's own bound is ten minutes, so the test can only show that it is lifted.
    task = claude.shell("printenv CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS > bound")
    prompt = call_tool("Agent", description="look", prompt=task, run_in_background=True)
    job = world.queue("add", "-m", prompt, "--session", "new", "--permission-mode", "acceptEdits")

    world.run("tick")

    world.wait_for_job(job, state="done")
    assert (world.project / "bound").read_text() == "0\n"
