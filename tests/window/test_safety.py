"""Slips of the hand, and changes behind the window's back, send nothing and lose nothing."""

import time
from datetime import timedelta

import pytest

from support.busy_week import DAY, HOUR, add_ended_job, add_session, keep_busy, set_quota
from support.window import like
from support.window_steps import (
    block,
    compose,
    expect_pings,
    from_menu,
    local,
    open_schedule,
    order,
    pings,
    queue_later,
    slot,
)
from support.world import wait_for


def stop_session(world, title):
    reset = int(time.time() + 2 * HOUR)
    set_quota(world.config, (100, reset), (10, reset + DAY))
    return add_session(world, title, reset=reset)


def test_an_undone_cancel_waits_in_its_old_place(quiet, window):
    session = add_session(quiet, "Parser")
    quiet.queue("add", "-m", "first", "--session", session.id, "--at", "23:30")
    job = quiet.queue("add", "-m", "second", "--session", session.id)
    quiet.queue("add", "-m", "third", "--session", session.id)
    window.open().go("Queue")

    window.click("More", row="Message “second”")
    window.choose("Cancel Job")
    window.click("Undo")

    wait_for(lambda: order(quiet) == ["first", "second", "third"])
    quiet.wait_for_job(job, reason_code="behind")


def test_new_leaves_a_sessions_resume_as_it_is(quiet, window):
    session = stop_session(quiet, "Split the parser")
    job = quiet.queue("resume", session.id, "--legs", 1, "--permission-mode", "plan")
    compose(window.open(), "parser")
    window.type("Then deploy")
    window.click("Queue")

    wait_for(lambda: len(order(quiet)) == 2)
    assert quiet.sql("SELECT named_mode, legs FROM jobs WHERE id = ?", job) == [("plan", 1)]


def test_a_chosen_mode_survives_a_change_of_session(quiet, window):
    add_session(quiet, "Split the parser")
    compose(window.open(), "parser")
    window.type("Look only")
    window.pick("Permission Mode", "plan")
    window.click("Change")
    window.click(like("parser"), "list item")
    window.click("Queue")

    assert wait_for(lambda: quiet.sql("SELECT named_mode FROM jobs")) == [("plan",)]


@pytest.mark.parametrize(
    ("command", "state", "word"),
    [("retry", "running", "started"), ("cancel", "cancelled", "ended")],
)
def test_an_edit_that_comes_too_late_says_so_and_is_kept(quiet, window, command, state, word):
    keep_busy(quiet.project, "make")
    job = queue_later(quiet, "Old text")
    window.open().go("Queue")
    from_menu(window, "Old text", "Edit…")
    window.fill("Message", "New text")
    quiet.run(command, job)
    wait_for(lambda: quiet.job(job)["state"] == state)

    window.click("Save")
    window.find(like(f"has {word} meanwhile"), "label")
    window.click("Cancel")
    window.find("Keep Editing", "button")
    assert (quiet.job(job)["state"], quiet.job(job)["text"]) == (state, "Old text")


def test_a_resumes_emptied_prompt_is_the_usual_one(quiet, window):
    job = quiet.queue("resume", stop_session(quiet, "Parser").id, "--prompt", "Also deploy")
    window.open().go("Queue")
    window.click("Edit…")
    window.click("Message", "text box")
    window.key("ctrl+a", "BackSpace")
    window.click("Save")

    quiet.wait_for_job(job, text=quiet.json("config", "continue-prompt")["value"])


def test_a_notification_ends_the_rehearsal_and_opens_its_job(quiet, window):
    job = queue_later(quiet, "Real job")
    window.open().act("rehearse")
    window.find(like("is stopped in mid-task"), "label")

    window.act("show-job", job)

    window.find("Real job", "label")


def test_what_ended_out_of_sight_is_still_news_at_the_next_start(quiet, window):
    later = queue_later(quiet, "Later")
    window.open().go("Schedule")
    add_ended_job(quiet, later, 0, text="Night work", reply="Done")
    window.close()

    window.open().find(like("Night work"), "list item")


def test_each_piece_of_a_block_across_the_weeks_end_has_its_own_date(quiet, window):
    open_schedule(window, "mon 03:00")
    monday = local(quiet) + timedelta(days=7 - local(quiet).weekday())
    window.key("Page_Down")
    window.click(f"Skip {monday:%a %-d %b}")

    def skipped():
        return ["No ping" in each.name for each in window.all(block("Sun 22:00"), "button")]

    window.wait(lambda: skipped() == [True, False])


def test_the_bin_deletes_one_day_and_a_sideways_drag_keeps_the_minute(quiet, window):
    open_schedule(window, "tue,thu 11:15")
    window.click(block("Thu 06:15"))
    window.click("Delete This Day")
    expect_pings(quiet, "Tue 06:15")

    window.drag(slot(window, "Tue 08:00"), slot(window, "Wed 08:00"))
    expect_pings(quiet, "Wed 06:15")


def test_undo_does_not_take_up_what_a_toast_offers(quiet, window):
    quiet.run("preheat", "add", "daily", "09:00")
    job = queue_later(quiet, "Overnight", "02:00")
    due = quiet.job(job)["next_at"]
    window.open().go("Queue")
    from_menu(window, "Overnight", "Edit…")
    window.click("Save")
    window.wait(lambda: len(window.all("Hold", "button")) == 2 and window.is_active())

    window.key("ctrl+z")

    window.close()
    assert quiet.job(job)["next_at"] == due


def test_undo_leaves_the_schedule_alone_from_another_page(quiet, window):
    open_schedule(window, "tue,thu 11:00")
    window.click(block("Thu 06:00"))
    window.click("Delete This Day")
    window.click("Pause")
    window.click("Until Tomorrow")
    window.key("ctrl+z")
    window.find("Undone", "label")

    window.go("Queue")
    window.key("ctrl+z")

    window.close()
    assert pings(quiet) == {"Tue 06:00"}


def test_the_wheel_scrolls_past_a_number_and_does_not_change_it(quiet, window):
    before = quiet.json("config")
    window.open().open_by(lambda: window.key("ctrl+comma"))
    window.click("Jobs", "tab")
    start = window.point("Legs", "spin button")
    height = window.find("Retries", "spin button").extents().y

    window.screen.xdotool("mousemove", *start, "click", 5)

    window.wait(lambda: window.find("Retries", "spin button").extents().y < height)
    window.end()
    assert quiet.json("config") == before
