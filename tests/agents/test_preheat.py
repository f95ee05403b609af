import time
from datetime import datetime
from zoneinfo import ZoneInfo

from support.world import epoch


def test_a_ping_opens_the_window_with_a_tiny_request(world, agent):
    if agent.name == "claude":
        (world.config / "CLAUDE.md").write_text("Be thorough. " * 500)
    agent.add_hook("SessionStart", f"touch {world.home}/hook-ran")
    agent.mock(window=17700)
    queued = world.json("preheat", "+5s")["job"]

    world.run("tick")

    (request,) = agent.requests()
    assert request["opened_window"]
    assert request["bytes"] < agent.ping_bytes
    assert request["time"] >= epoch(queued["next_at"])
    job = world.job(queued["id"])
    assert (job["state"], epoch(job["resets_at"])) == ("done", agent.mock()["window_end"])
    assert not (world.home / "hook-ran").exists()
    assert world.json("sessions")["sessions"] == []


def test_a_ping_is_skipped_while_a_window_is_open(world, agent):
    window_end = agent.mock(window_end="+7200")["window_end"]

    job = world.json("preheat", "now")["job"]

    assert (job["state"], job["reason_code"]) == ("skipped", "window_open")
    assert epoch(job["resets_at"]) == window_end
    assert agent.requests() == []


def test_a_ping_is_skipped_when_the_week_is_spent(world, agent):
    agent.limit(2 * 86400, "weekly")

    assert world.json("preheat", "now")["job"]["reason_code"] == "week_spent"
    assert agent.requests() == []


def test_a_ping_waits_for_a_window_that_is_about_to_end(world, agent):
    window_end = agent.mock(window_end="+12")["window_end"]
    job = world.queue("preheat", "now")

    world.run("tick")

    (request,) = agent.requests()
    assert request["opened_window"]
    assert request["time"] > window_end
    assert world.job(job)["state"] == "done"


def test_a_rule_pings_once_and_catches_up_within_the_grace_period(world, agent):
    world.env["TZ"] = "Asia/Kolkata"
    for minutes_late in (10, 90):
        reset = datetime.fromtimestamp(
            time.time() + (300 - minutes_late) * 60, ZoneInfo("Asia/Kolkata")
        )
        world.run("preheat", "add", "daily", f"{reset:%H:%M}")
    world.age(2 * 3600)

    world.run("tick")
    world.run("tick")

    assert len(agent.requests()) == 1
    assert sorted(job["reason_code"] for job in world.json("list", "--all")["jobs"]) == [
        "missed",
        "preheated",
    ]


def test_looking_is_free(world, agent):
    agent.mock(window_end="+3600", used_5h=0.4)

    for command in ("status", "plan", "sessions", "doctor"):
        world.run(command, status=None)
    (account,) = world.json("quota", "--refresh")["accounts"]

    assert {each["kind"]: each["used_percent"] for each in account["windows"]} == {
        "five_hour": 40,
        "weekly": 34,
    }
    assert (account["version"], account["credits"]) == (agent.version, "off")
    assert agent.requests() == []
