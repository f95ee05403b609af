"""Kills at each step of a job's life in turn, and at random moments. crash.py has the verdict."""

import itertools
import os
import random
import time
from collections import Counter
from contextlib import closing

import pytest

from support.crash import (
    AGENT,
    COMMITS,
    PAGES,
    ROLES,
    WRITES,
    Kill,
    StandInCrashes,
    kill_together,
)
from support.receiver import Receiver
from support.world import REKINDLE, wait_for

SEEDS, KILLS_PER_SEED = 20, 50
SERIES = {
    "add": Kill("add", 0),
    "tick": Kill("tick", 0),
    "look": Kill("look", 0),
    "runner": Kill("runner", 0),
    "announcer": Kill("announcer", 0),
    "agent": Kill("agent", 0, grain=WRITES, records_late=True),
    "agent and runner": Kill("agent", 0, "both", WRITES, records_late=True),
}


@pytest.fixture
def crashes(world, tally):
    return tally(StandInCrashes(world))


@pytest.mark.parametrize("series", SERIES)
def test_a_kill_at_each_commit(crashes, series):
    crashes.play_in_turn(SERIES[series])


@pytest.mark.parametrize(
    "blow",
    [
        pytest.param(Kill("pusher", 0, is_later=False), id="commits"),
        pytest.param(Kill("pusher", 0, "all", WRITES), id="writes", marks=pytest.mark.slow),
        pytest.param(Kill("announcer", 0, "all", WRITES), id="announcer", marks=pytest.mark.slow),
    ],
)
def test_no_kill_loses_a_push_message(world, crashes, blow):
    with closing(Receiver()) as receiver:
        world.run("push", "ntfy", receiver.url)

        crashes.play_in_turn(blow)

    told = Counter(post["headers"]["X-Title"] for post in receiver.posts)
    assert len(told) == len(crashes.texts)
    assert max(told.values()) <= 2
    assert "push_failed" not in world.log()


@pytest.mark.slow
@pytest.mark.parametrize("victims", ["itself", "all"])
@pytest.mark.parametrize("role", ROLES)
def test_a_kill_at_each_write(crashes, role, victims):
    is_other = victims == "all"
    crashes.play_in_turn(Kill(role, 0, victims, WRITES, is_new=is_other, records_late=is_other))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_kills_at_random_moments(crashes, seed):
    dice = random.Random(seed)
    steps = {}
    for role in ROLES:
        crashes.play(Kill(role, 0, grain=PAGES))
        steps[role] = crashes.count_steps()

    while crashes.tally.total() < KILLS_PER_SEED:
        role = dice.choice([*ROLES, "runner", "agent"])
        victims = dice.choice(["itself", "all"] + ["runner", "both"] * (role == "agent"))
        moment = (
            dice.randint(1, steps[role]),
            victims,
            PAGES,
            dice.choice([0, dice.randint(1, 900)]),
        )
        crashes.play(Kill(role, *moment, *(dice.random() < 0.5 for _ in range(3))))
    crashes.check_ends()


def test_a_prompt_that_was_stored_but_never_left_is_sent_unless_the_power_was_cut(world, crashes):
    doubt = "in doubt, had not arrived"
    for step in itertools.count(1):
        assert crashes.play(Kill("runner", step, is_later=False))
        if crashes.tally[doubt]:
            break
    strike = crashes.strike

    def strike_and_reboot(pid):
        assert world.sql("SELECT 1 FROM jobs WHERE sent_text NOT NULL")
        (note,) = world.data.glob("run-*.unsent")
        note.write_text(str(int(note.read_text()) - 60_000_000))
        strike(pid)

    crashes.strike = strike_and_reboot
    crashes.play(Kill("runner", step - 1, is_later=False))

    assert crashes.tally[doubt] == 2


def test_serve_hears_of_a_job_whose_command_is_killed(world, model):
    world.serve()
    due = "SELECT id FROM jobs WHERE state <> 'done' AND not_before < created_at + 3600"
    plan = world.runtime / "plan"
    world.preload("freeze-probe", FREEZE_PLAN=str(plan))

    for step in itertools.count(1):
        plan.with_suffix(".steps").write_text("")
        plan.write_text(f"retry {step} {COMMITS} 0")
        job = world.queue("add", "-m", f"task {step}", "--session", "new", "--at", "+2h")
        # A pass for that command would find the next one's change too.
        wait_for(lambda: time.time() - (world.data / "ticked").stat().st_mtime > 1)
        command = world.start(REKINDLE, "retry", job)
        ending = os.waitid(os.P_PID, command.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        command.kill()
        wait_for(lambda: not world.sql(due))
        wait_for(lambda: not world.processes("work"))
        if ending.si_code == os.CLD_EXITED:
            break

    assert 1 < len(model.requests()) == len(set(model.requests())) < step


def test_the_next_tick_ends_an_agent_that_outlives_its_runner(world, model):
    model.when("started", "trap '' TERM PIPE")
    model.pause_at_work()
    job = world.queue("add", "-m", "a task", "--session", "new")
    tick = world.start(REKINDLE, "tick")
    wait_for(lambda: world.processes("sleep", "987"))
    orphans = {*world.processes(AGENT), *world.processes("sleep", "987")}
    kill_together([tick.pid, *world.processes("work", "run")])
    wait_for(lambda: not world.processes("work", "run"))
    assert orphans & set(world.processes())

    world.start(REKINDLE, "tick")

    wait_for(lambda: ("interrupted",) in world.sql("SELECT reason FROM log"))
    assert not orphans & set(world.processes())
    world.wait_for_job(job, state="done")
    assert model.count("a task") == 1
