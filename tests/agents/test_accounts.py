"""Both agents, and several accounts of each, on one machine."""

import shutil

import pytest

from support.codex import Codex
from support.world import REKINDLE


def test_an_account_that_is_limited_or_broken_holds_up_no_other(world, claude):
    limited, expired, working = (Codex(world, name) for name in (".codex", "expired", "working"))
    for codex in expired, working:
        world.run("account", "add", codex.home.name, codex.home)
    (world.home / "logged-out").mkdir()
    world.run("account", "add", "logged-out", world.home / "logged-out", "--agent", "claude")
    limited.limit(3600)
    expired.mock(scenario="expired")
    names = ["codex", "expired", "logged-out", "working", "claude"]
    jobs = [world.queue("add", "-m", name, "--session", "new", "--account", name) for name in names]

    world.run("tick")

    reasons = [world.job(job)["reason_code"] for job in jobs]
    assert reasons == ["five_hour", "logged_out", "logged_out", "finished", "finished"]
    prompts = [agent.prompts() for agent in (limited, expired, working, claude)]
    assert prompts == [[], [], ["working"], ["claude"]]
    sessions = {each["account"]: each["agent"] for each in world.json("sessions")["sessions"]}
    assert sessions == {"working": "codex", "claude": "claude"}


@pytest.mark.parametrize(("present", "missing"), [("claude", "codex"), ("codex", "claude")])
def test_either_agent_may_be_missing(world, present, missing):
    shutil.rmtree(world.data)
    world.config.rmdir()
    (world.home / f".{present}").mkdir()
    world.run("config", "scheduler", "none")
    world.run("config", f"{present}.path", REKINDLE)
    assert [each["name"] for each in world.json("status")["accounts"]] == [present]
    assert "npm install" in world.run("preheat", "now", "--agent", missing, status=2).stderr

    # A folder that is left over neither fails the check-up nor makes for a choice.
    (world.home / f".{missing}").mkdir()
    world.serve()
    assert world.json("doctor")["ok"]
    assert world.json("preheat", "+1h")["job"]["agent"] == present

    world.run("config", f"{missing}.path", REKINDLE)
    assert "--agent" in world.run("add", "-m", "x", "--session", "new", status=2).stderr
    job = world.queue("add", "-m", "x", "--session", "new", "--agent", missing)
    assert world.wait_for_job(job, state="done")["agent"] == missing


def test_each_agent_has_its_own_modes(world):
    (world.home / ".codex").mkdir()
    world.run("config", "permission-mode", "bypassPermissions")
    new = ("add", "-m", "x", "--session", "new", "--agent", "codex")

    assert world.json(*new)["job"]["permission_mode"] == "read-only"
    assert "workspace-write" in world.run(*new, "--permission-mode", "auto", status=2).stderr
    refusal = world.run("config", "permission-mode", "workspace-write", status=2).stderr
    assert "codex.permission-mode" in refusal


@pytest.mark.parametrize(("name", "title"), [("claude", "Claude Code"), ("codex", "Codex")])
def test_either_agent_can_be_rehearsed(world, name, title):
    stages = world.json("rehearse", "--agent", name)["stages"]

    assert [each["stage"] for each in stages] == ["limit", "wait", "resume", "preheat"]
    assert title in stages[0]["text"] and "hit your" in stages[0]["text"]
