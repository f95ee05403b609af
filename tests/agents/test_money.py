"""Rekindle does not choose to spend money."""

import pytest

from support.world import epoch


def billed(agent):
    return [each for each in agent.requests() if each["scenario"] == "overage"]


def test_no_request_carries_an_exported_key(world, agent):
    world.env |= dict.fromkeys(agent.key_variables, "invented-key")
    jobs = [world.queue("preheat", "now"), world.queue("add", "-m", "hello", "--session", "new")]

    world.run("tick")

    assert [world.job(job)["state"] for job in jobs] == ["done", "done"]
    assert len(agent.requests()) == 2
    assert all(each["auth"] != "api_key" for each in agent.requests(path="/"))


@pytest.mark.parametrize("used", [0.95, 1.0])
def test_with_credits_on_no_run_starts_in_a_full_window(world, agent, used):
    window_end = agent.mock(credits=50, used_5h=used, window_end="+3600")["window_end"]
    job = world.queue("add", "-m", "hello", "--session", "new")

    world.run("tick")

    assert world.job(job)["reason_code"] == "credits"
    assert epoch(world.job(job)["next_at"]) == window_end + 1
    assert agent.requests() == []

    world.run("edit", job, "--allow-paid")
    world.run("tick")
    assert world.job(job)["state"] == "done"


@pytest.mark.long
def test_a_climbing_run_is_stopped_short_and_continues_after_the_reset(world, agent):
    agent.mock(credits=50, used_5h=0.86, climb=0.02, steps=12, window_end="+85")
    job = world.queue("add", "-m", "long task", "--session", "new")
    world.serve()

    assert world.wait_for_job(job, reason_code="credits")["legs_used"] == 1
    assert 0.95 <= agent.mock()["used_5h"] < 1

    assert world.wait_for_job(job, 180, state="done")["legs_used"] == 2
    assert billed(agent) == []
    assert agent.mock()["credits"] == 50


def test_the_user_is_told_of_a_request_that_was_billed(world, agent, desktop):
    agent.mock(credits=50, window_end="+3600", steps=20)
    job = world.queue("add", "-m", "long task", "--session", "new")
    agent.mock(scenario="overage", after=1)

    world.run("tick")

    assert world.job(job)["reason_code"] == "credits"
    assert len(billed(agent)) == 1
    desktop.wait_for_notification("billed")
