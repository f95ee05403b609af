"""`rekindle learn`, from transcripts to rules. tests/unit judges how good the rules are."""

import shlex

import pytest

from support.month import work_a_month

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri"]


def rules(world):
    listed = world.json("preheat", "list")["rules"]
    return [(rule["account"], rule["days"], rule["reset"]) for rule in listed]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_office_hours_get_one_rule_and_a_report(world, agent):
    month = work_a_month(world, agent)
    refusals = [reset - at for at, tokens, _, reset in month if not tokens]

    answer = world.json("learn")

    (rule,) = answer["rules"]
    report = answer["report"]
    assert (answer["account"], answer["advice"], answer["applied"]) == (agent, "change", False)
    assert rule["days"] == WEEKDAYS and "09:30" <= rule["reset"] <= "12:30"
    assert (report["working_days"], report["windows_used"]) == (20, 40)
    # Only Codex records a window that was filled by its last request.
    full = {reset for _, _, used, reset in month if used == 100}
    assert report["windows_full"] == (len(full) if agent == "codex" else len(refusals))
    assert report["locked_out_minutes"] == sum(refusals) // 60
    assert 0 < report["estimated_saved_minutes"] <= report["estimated_lost_minutes"]
    assert report["estimated_lost_minutes"] <= report["locked_out_minutes"]
    assert [day["day"] for day in report["weekdays"] if day["estimated_lost_minutes"]] == WEEKDAYS
    assert rules(world) == []

    text = world.run("learn").stdout
    assert f"Suggested resets: Mon–Fri {rule['reset']}" in text
    assert "would have saved an estimated" in text


def test_apply_replaces_only_that_accounts_rules_and_says_how_to_get_them_back(world):
    work_a_month(world)
    (world.home / ".codex").mkdir()
    world.run("preheat", "add", "sat,sun", "15:00", "--account", "claude")
    world.run("preheat", "add", "mon", "08:00", "--account", "codex")
    (rule,) = world.json("learn")["rules"]

    text = world.run("learn", "--apply").stdout

    learned = [("claude", WEEKDAYS, rule["reset"]), ("codex", ["Mon"], "08:00")]
    assert sorted(rules(world)) == learned
    again = world.json("learn", "--apply")
    assert (again["advice"], again["applied"], again["rules"]) == ("keep", False, [rule])

    (command,) = [line for line in text.splitlines() if line.startswith("  rekindle ")]
    world.run(*shlex.split(command)[1:])
    assert ("claude", ["Sat", "Sun"], "15:00") in rules(world)


def test_apply_lists_what_it_replaced_in_json(world):
    work_a_month(world)
    world.run("preheat", "add", "sat", "15:00")

    answer = world.json("learn", "--apply")

    assert answer["applied"]
    assert answer["replaced"] == [{"days": ["Sat"], "reset": "15:00"}]
    assert answer["will_run"] is False


@pytest.mark.parametrize(
    ("month", "advice", "words"),
    [
        ({"days": 0}, "too_little_history", "work on 0 days"),
        ({"days": 7}, "too_little_history", "work on 5 days"),
        ({"hours": 10}, "no_waiting", "no waiting to save"),
    ],
)
def test_with_nothing_to_suggest_it_says_why_and_keeps_the_rules(world, month, advice, words):
    work_a_month(world, **month)
    world.run("preheat", "add", "sat", "15:00")

    answer = world.json("learn", "--apply")

    assert (answer["advice"], answer["rules"], answer["applied"]) == (advice, [], False)
    text = world.run("learn", "--apply").stdout
    assert words in text and "Nothing was changed." in text
    assert rules(world) == [("claude", ["Sat"], "15:00")]


def test_of_two_used_accounts_apply_needs_a_choice(world):
    work_a_month(world)
    work_a_month(world, "codex", days=21)

    assert "“rekindle learn --account codex”" in world.run("learn").stdout
    assert "--agent or --account" in world.run("learn", "--apply", status=2).stderr
    world.run("learn", "--apply", "--agent", "codex")
    assert [account for account, _, _ in rules(world)] == ["codex"]


@pytest.mark.parametrize(
    ("pause", "words"), [(["pause", "+3d"], "are paused until"), (["off"], "are off")]
)
def test_apply_says_what_keeps_the_rules_from_running(world, pause, words):
    work_a_month(world)
    world.run("preheat", *pause)

    assert f"The rules {words}" in world.run("learn", "--apply").stdout
