"""A CLI that hangs, floods, prints rubbish, loses the network, is upgraded or vanishes."""

import json
import os
import shutil

import pytest

from support.busy_week import HOUR
from support.transcripts import error
from support.world import wait_for

TEXT = "the night task"
NOISES = {
    "one endless line": "head -c 200000000 /dev/zero",
    "many lines": """yes '{"type":"system"}' | head -n 50000""",
    "errors": "head -c 100000000 /dev/zero >&2",
    "rubbish": r"""printf '\377\376\0\033[2J{"type":\n[]\nnull\n{"type":"result"\n'""",
}


def queue(world, model, *options):
    return world.queue("add", "-m", TEXT, "--session", model.new_session().id, *options)


@pytest.mark.parametrize("noise", NOISES)
def test_noise_does_not_keep_a_run_from_finishing(world, model, noise):
    peak = model.stage / "peak"
    model.when("working", f"{NOISES[noise]}; echo; grep VmHWM /proc/$PPID/status >{peak}")
    job = queue(world, model)

    world.run("tick")

    assert world.job(job)["state"] == "done"
    assert len(model.requests()) == 1
    # The sanitizers keep what is freed.
    assert "SANITIZED" in os.environ or int(peak.read_text().split()[1]) < 150_000


@pytest.mark.parametrize("moment", ["asked", "started"])
@pytest.mark.parametrize("status", [0, 1])
def test_one_that_prints_only_rubbish_fails_the_job(world, model, desktop, clock, moment, status):
    world.run("config", "retries", "2")
    model.when(moment, f"{NOISES['rubbish']}; exit {status}")
    job = queue(world, model)
    world.serve()

    assert clock.hurry(job, state="failed")["text"] == TEXT
    desktop.wait_for_notification("The text is kept")

    model.when(moment, "")
    world.run("retry", job)
    world.wait_for_job(job, state="done")
    assert model.count(TEXT) == 1


@pytest.mark.parametrize("moment", ["asked", "started", "working"])
@pytest.mark.parametrize("hang", ["trap '' TERM; sleep 986", "sleep 986 | yes"])
def test_one_that_hangs_is_ended_and_the_job_goes_on(world, model, clock, moment, hang):
    job = queue(world, model)
    model.once(moment, hang)
    world.serve()
    wait_for(lambda: world.processes("sleep", "986"))

    clock.spend(6 * HOUR)

    clock.hurry(job, state="done")
    assert model.count(TEXT) == 1
    assert not world.processes("sleep", "986")


def test_the_network_is_lost_in_the_middle_of_a_run(world, model, clock):
    failure = json.dumps(error("API Error: Connection error.", error="server_error"))
    result = json.dumps({"type": "result", "is_error": True, "num_turns": 1})
    model.once("working", f"echo '{failure}' | tee -a $transcript; echo '{result}'; exit 1")
    job = queue(world, model)
    world.serve()

    clock.hurry(job, state="done")

    assert "retry" in world.log(job)
    assert [text[:9] for _, text in model.requests()] == [TEXT[:9], "You were "]


def test_one_that_is_upgraded_into_another_folder_is_found(world, model, clock):
    model.program.unlink()
    versions = world.home / ".nvm/versions/node"
    old = model.install(versions / "v20.1.0/bin/claude")
    world.env["PATH"] = f"{old.parent}:{world.env['PATH']}"
    job = queue(world, model, "--at", "+2h")
    world.serve()

    shutil.rmtree(versions)
    model.install(versions / "v22.0.0/bin/claude")
    clock.jump(2 * HOUR)

    world.wait_for_job(job, state="done")
    assert model.count(TEXT) == 1


@pytest.mark.parametrize("when", ["waiting", "starting"])
def test_one_that_vanishes_is_waited_for(world, model, desktop, clock, when):
    job = queue(world, model)
    if when == "waiting":
        model.program.unlink()
    else:
        model.once("asked", f"rm {model.program}")
    world.serve()

    clock.hurry(job, reason_code="no_cli")
    desktop.wait_for_notification("program cannot be found")
    model.install(model.program)

    clock.hurry(job, state="done")
    assert model.count(TEXT) == 1
