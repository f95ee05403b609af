"""Rekindle does not choose to spend money."""

import json

import pytest

from support.world import epoch


def billed(claude):
    return [each for each in claude.requests() if each["scenario"] == "overage"]


def test_no_request_carries_an_exported_key(world, claude):
    world.env |= {"ANTHROPIC_API_KEY": "invented-key", "ANTHROPIC_AUTH_TOKEN": "invented-token"}
    jobs = [world.queue("preheat", "now"), world.queue("add", "-m", "hello", "--session", "new")]

    world.run("tick")

    assert [world.job(job)["state"] for job in jobs] == ["done", "done"]
    assert len(claude.requests()) == 2
    assert all(each["auth"] != "api_key" for each in claude.requests(path="/"))


@pytest.mark.parametrize("place", ["user", "project"])
@pytest.mark.parametrize(
    "settings",
    [
        {"env": {"ANTHROPIC_API_KEY": "invented-key"}},
        {"env": {"ANTHROPIC_AUTH_TOKEN": "invented-token"}},
        {"apiKeyHelper": "echo invented-key"},
    ],
    ids=["key", "token", "helper"],
)
def test_a_run_that_settings_would_bill_to_a_key_waits(world, claude, place, settings):
    path = (world.config if place == "user" else world.project / ".claude") / "settings.json"
    path.parent.mkdir(exist_ok=True)
    job = world.queue("add", "-m", "queued before", "--session", "new")
    path.write_text(json.dumps(settings))

    world.run("tick")
    assert world.job(job)["reason_code"] == "key_billing"
    foretold = world.json("add", "-m", "queued after", "--session", "new")
    assert "Will not run unless" in foretold["forecast"][0]
    assert claude.requests() == []

    path.unlink()
    world.age(700)
    world.run("tick")
    assert claude.prompts() == ["queued before", "queued after"]


@pytest.mark.parametrize("used", [0.95, 1.0])
def test_with_credits_on_no_run_starts_in_a_full_window(world, claude, used):
    window_end = claude.mock(credits=1, used_5h=used, window_end="+3600")["window_end"]
    job = world.queue("add", "-m", "hello", "--session", "new")

    world.run("tick")

    assert world.job(job)["reason_code"] == "credits"
    assert epoch(world.job(job)["next_at"]) == window_end + 1
    assert claude.requests() == []

    world.run("edit", job, "--allow-paid")
    world.run("tick")
    assert world.job(job)["state"] == "done"


@pytest.mark.long
def test_a_climbing_run_is_stopped_short_and_continues_after_the_reset(world, claude):
    claude.mock(credits=1, used_5h=0.86, climb=0.02, steps=12, window_end="+85")
    job = world.queue("add", "-m", "long task", "--session", "new")
    world.serve()

    assert world.wait_for_job(job, reason_code="credits")["legs_used"] == 1
    assert 0.95 <= claude.mock()["used_5h"] < 1

    assert world.wait_for_job(job, 180, state="done")["legs_used"] == 2
    assert billed(claude) == []


def test_the_user_is_told_of_a_request_that_was_billed(world, claude, desktop):
    claude.mock(credits=1, window_end="+3600", steps=20)
    job = world.queue("add", "-m", "long task", "--session", "new")
    claude.mock(scenario="overage", after=1)

    world.run("tick")

    assert world.job(job)["reason_code"] == "credits"
    assert len(billed(claude)) == 1
    desktop.wait_for_notification("billed")


def test_with_credits_on_and_no_readings_only_the_user_starts_a_run(world, claude):
    world.env["CLAUDE_CODE_OAUTH_TOKEN"] = "invented-environment-token"
    claude.mock(credits=1)
    world.queue("add", "-m", "shows the credits", "--session", "new")
    world.run("tick")

    job = world.queue("add", "-m", "waits", "--session", "new")
    world.run("tick")
    assert world.job(job)["reason_code"] == "unreadable"

    world.run("retry", job)
    world.run("tick")
    assert world.job(job)["state"] == "done"
