"""The week calendar. In these worlds a week begins on Monday."""

import json
from datetime import timedelta

from support.window import like
from support.window_steps import DAYS, block, expect_pings, local, open_schedule, pings, slot
from support.world import wait_for


def leave_popover(window):
    window.find("Save", "button")
    window.key("Escape")
    window.wait_until_gone("Save", "button")


def test_a_block_is_drawn_and_dragged_and_that_is_undone(quiet, window):
    open_schedule(window)

    window.drag(slot(window, "Wed 06:10"), slot(window, "Wed 09:00"))
    expect_pings(quiet, "Wed 06:00")
    leave_popover(window)

    window.drag(slot(window, "Wed 08:00"), slot(window, "Fri 10:20"))
    expect_pings(quiet, "Fri 08:20")
    window.find(like("Preheat, Fri 08:20 to Fri 13:20"), "button")

    window.key("ctrl+z")
    expect_pings(quiet, "Wed 06:00")
    window.find(like("Preheat, Wed 06:00 to Wed 11:00"), "button")
    assert not window.all(block("Fri 08:20"))

    window.key("ctrl+z")
    expect_pings(quiet)
    window.wait_until_gone(block("Wed 06:00"))


def test_a_drag_across_days_draws_on_each_and_one_of_them_can_leave(quiet, window):
    open_schedule(window)

    window.drag(slot(window, "Mon 07:10"), slot(window, "Wed 09:00"))
    expect_pings(quiet, "Mon 07:00", "Tue 07:00", "Wed 07:00")
    leave_popover(window)

    window.drag(slot(window, "Tue 09:00"), slot(window, "Tue 10:00"))
    expect_pings(quiet, "Mon 07:00", "Tue 08:00", "Wed 07:00")

    window.click("Undo")
    expect_pings(quiet, "Mon 07:00", "Tue 07:00", "Wed 07:00")


def test_escape_gives_up_a_drag(quiet, window):
    open_schedule(window, "tue 11:00")

    window.drag(slot(window, "Tue 08:00"), slot(window, "Thu 09:00"), release=False)
    window.find(block("Thu 07:00"))
    window.key("Escape")
    window.screen.xdotool("mouseup", 1)

    window.find(block("Tue 06:00"))
    window.close()
    assert pings(quiet) == {"Tue 06:00"}


def test_the_keyboard_alone_adds_moves_edits_and_deletes(quiet, window):
    open_schedule(window)

    def tab_to_calendar():
        if (focused := window.focused()) and focused.name == "Week calendar":
            return True
        window.key("Tab")

    window.wait(tab_to_calendar, "the focus on the calendar")
    window.key("Right", "Down", "Return")
    expect_pings(quiet, "Tue 06:30")
    leave_popover(window)

    window.find(block("Tue 06:30"), state="focused")
    window.key("shift+Down", "shift+Down", "shift+Right", "shift+Up")
    expect_pings(quiet, "Wed 06:40")

    window.find(block("Wed 06:40"), state="focused")
    window.key("Return")
    window.find("Reset", "text box", state="focused")
    window.type("1pm\n")
    expect_pings(quiet, "Wed 08:00")

    window.find(block("Wed 08:00"), state="focused")
    window.key("Delete")
    expect_pings(quiet)
    window.key("ctrl+z")
    expect_pings(quiet, "Wed 08:00")


def test_blocks_cross_midnight_and_the_end_of_the_week(quiet, window):
    open_schedule(window, "thu 02:00", "mon 03:00")

    def expect_pieces(start, *places):
        """Each place is a column, and the hours at the piece's top and bottom."""

        def measure():
            grid = window.find("Week calendar").extents()
            boxes = [each.extents() for each in window.all(block(start), "button")]
            hours = lambda y: round((y - grid.y) * 24 / grid.height)  # noqa: E731
            column = lambda box: DAYS[(box.at()[0] - grid.x) * 7 // grid.width]  # noqa: E731
            return {(column(box), hours(box.y), hours(box.y + box.height)) for box in boxes}

        window.wait(lambda: measure() == set(places), places)

    expect_pieces("Wed 21:00", ("Wed", 21, 24), ("Thu", 0, 2))
    expect_pieces("Sun 22:00", ("Sun", 22, 24), ("Mon", 0, 3))

    window.drag(slot(window, "Wed 22:00"), slot(window, "Fri 23:30"))
    expect_pings(quiet, "Fri 22:30", "Sun 22:00")

    window.drag(slot(window, "Mon 01:30"), slot(window, "Mon 05:30"))
    expect_pings(quiet, "Fri 22:30", "Mon 02:00")
    expect_pieces("Mon 02:00", ("Mon", 2, 7))

    window.drag(slot(window, "Sat 03:00"), slot(window, "Mon 00:30"))
    expect_pings(quiet, "Sun 20:00", "Mon 02:00")
    expect_pieces("Sun 20:00", ("Sun", 20, 24), ("Mon", 0, 1))


def test_the_popover_flags_a_bad_time_and_saves_an_exact_one(quiet, window):
    open_schedule(window, "tue 11:00")
    window.click(block("Tue 06:00"))

    window.fill("Reset", "25:99\n")
    assert window.find("Reset", "text box", state="invalid").text() == "25:99"
    window.find(like("25:99"), "label")
    assert pings(quiet) == {"Tue 06:00"}

    window.fill("Ping", "7:20am")
    window.wait(lambda: window.find("Reset", "text box").text() == "12:20")
    window.click("Sat")
    window.click("Save")
    expect_pings(quiet, "Tue 07:20", "Sat 07:20")

    window.click(block("Sat 07:20"))
    window.click("Delete This Day")
    expect_pings(quiet, "Tue 07:20")


def test_preheats_are_paused_and_one_day_is_skipped(quiet, window):
    open_schedule(window, "daily 23:00")
    every_day = {f"{day} 18:00" for day in DAYS}
    today = local(quiet)
    all_but_today = every_day - {f"{today:%a} 18:00"}

    window.click("Pause")
    window.click("Until Tomorrow")
    expect_pings(quiet, *all_but_today)
    window.click("Switch On")
    expect_pings(quiet, *every_day)

    window.click("Pause")
    window.click("Until Switched On")
    expect_pings(quiet)
    window.key("ctrl+z")
    expect_pings(quiet, *every_day)

    tomorrow = today + timedelta(days=1)
    if tomorrow.weekday() == 0:
        window.click("Next Week")
    window.click(f"Skip {tomorrow:%a %-d %b}")
    expect_pings(quiet, *every_day - {f"{tomorrow:%a} 18:00"})
    window.click(f"Do Not Skip {tomorrow:%a %-d %b}")
    expect_pings(quiet, *every_day)


def test_one_preheat_is_queued_by_its_reset(quiet, window):
    open_schedule(window)
    window.click("Schedule Menu")
    window.open_by(lambda: window.choose("Preheat Once…"))

    window.type("tomorrow 9am")
    window.find(like("Will run"), "label")
    window.click("Queue")

    expect_pings(quiet, f"{local(quiet) + timedelta(days=1):%a} 04:00")


def test_a_schedule_is_imported_and_exported(quiet, window):
    rules = [{"days": ["Tue", "Thu"], "reset": "09:00"}]
    source, copy = quiet.home / "in.json", quiet.home / "out.json"
    source.write_text(json.dumps({"proxy": "", "rules": rules}))
    # GTK's file chooser leaks, in libcloudproviders, GtkRecentManager and GIO's volume monitor.
    # They have no frame pointers, so a suppression could name nothing narrower than g_malloc().
    quiet.env["LSAN_OPTIONS"] = "detect_leaks=0"
    open_schedule(window)

    def choose_file(item, path):
        window.click("Schedule Menu")
        window.choose(item)
        window.find("Cancel", "button")
        window.wait(window.is_active)
        if path.exists():
            window.key("ctrl+l")
        entry = window.find(None, "text box", state="focused")

        def enter_path():
            # The chooser completes what is typed, and now and then gets in the way.
            if entry.text() == f"~/{path.name}":
                return True
            window.key("ctrl+a")
            window.type(f"~/{path.name}")

        window.wait(enter_path, path)
        window.key("Return")
        window.wait_until_gone("Cancel", "button")

    choose_file("Import…", source)
    expect_pings(quiet, "Tue 04:00", "Thu 04:00")

    choose_file("Export…", copy)
    wait_for(lambda: copy.exists() and copy.read_text())
    assert json.loads(copy.read_text())["rules"] == rules
