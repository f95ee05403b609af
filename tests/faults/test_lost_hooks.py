"""`claude -p` gives its last hook about 50 ms, so on a busy machine the limit goes unreported."""

import json
import math

from support.claude import Terminal
from support.crash import COMMITS, Timer, kill
from support.world import epoch, wait_for

SWEEP_INTERVAL = 300


def test_the_alarm_of_a_gear_finds_a_limit_whose_hook_was_cut_off(world, claude, clock):
    timer = Timer(world)
    world.run("install", "--trust")
    assert timer.calendar() is None
    world.run("auto", "on")
    wait_for(lambda: not world.processes("work"))
    probe = world.env["LD_PRELOAD"]
    # The hook freezes as it starts, and the CLI would wait for any other.
    settings = json.loads((world.config / "settings.json").read_text())
    claude.settings(hooks={"StopFailure": settings["hooks"]["StopFailure"]})
    (plan := world.runtime / "plan").write_text(f"hook 1 {COMMITS} 0")
    world.preload("freeze-probe", FREEZE_PLAN=str(plan))
    reset = claude.limit(3600)

    session = claude.say("Split the parser")

    kill(world.processes("hook"))
    assert not world.json("list")["jobs"]
    assert timer.time() <= clock.now() + SWEEP_INTERVAL
    world.env["LD_PRELOAD"] = probe
    clock.jump(math.ceil(timer.time() - clock.now()))
    world.run("tick")
    (job,) = world.json("list")["jobs"]
    assert (job["session"], job["origin"]) == (session, "limit")
    assert epoch(job["next_at"]) == reset + 1
    assert timer.time() <= reset


def test_a_terminal_waits_for_its_hook(world, claude):
    world.run("install", "--trust")
    world.run("auto", "on")
    terminal = Terminal(claude)
    terminal.say("first task")
    claude.limit(3600)

    terminal.say("stopped task", expect="hit your")

    (job,) = wait_for(lambda: world.json("list")["jobs"])
    assert (job["session"], job["origin"]) == (terminal.session, "limit")
