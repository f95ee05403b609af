"""Skipped days, and logging in."""

from datetime import datetime, timedelta, timezone


def test_a_skipped_day_has_no_ping_until_the_rules_are_switched_on(stand_in):
    def days_with_pings():
        return [step["at"][:10] for step in stand_in.json("plan")["steps"]]

    stand_in.env["TZ"] = "UTC"
    day = (datetime.now(timezone.utc) + timedelta(days=3)).strftime("%F")
    stand_in.run("preheat", "add", "daily", "11:00")

    assert stand_in.json("preheat", "skip", day)["skipped_days"] == [day]
    assert "are skipped" in stand_in.run("preheat", "list").stdout
    assert len(days_with_pings()) == 6
    assert day not in days_with_pings()

    assert stand_in.json("preheat", "on")["skipped_days"] == []
    assert day in days_with_pings()


def test_today_can_be_skipped_and_nonsense_cannot(stand_in):
    assert len(stand_in.json("preheat", "skip", "today")["skipped_days"]) == 1
    assert "someday" in stand_in.run("preheat", "skip", "someday", status=2).stderr


def test_login_runs_the_agents_own_for_that_account(world):
    script = world.home / "agent"
    script.write_text('#!/bin/sh\necho "$CLAUDE_CONFIG_DIR $*"\n')
    script.chmod(0o755)
    (folder := world.home / "work").mkdir()
    world.run("config", "claude.path", script)
    world.run("account", "add", "work", folder)

    assert world.run("account", "login", "work").stdout == f"{folder} auth login\n"


def test_bad_usage_of_preheat_shows_the_action_that_was_meant(world):
    assert world.run("preheat", "remove", status=2).stderr.endswith("rekindle preheat remove ID\n")
