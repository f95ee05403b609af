"""The queue and the composer."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from support.busy_week import HOUR, add_ended_job, add_session, keep_busy, write_script
from support.window import PAGES, like
from support.window_steps import compose, from_menu, order, queue_later
from support.world import epoch, wait_for

HOSTILE = "<b>bold</b> &amp; <a href='x'>%s%n</a> _under \x1b[31m"


def test_the_composer_says_when_and_queues_just_that(quiet, window):
    add_session(quiet, "Another one")
    session = add_session(quiet, "Split the parser", "compiler")
    compose(window.open(), "parser")
    window.find(like("Will run"), "label")

    window.click("Queue")
    window.find(None, state="invalid")
    window.type("Add tests <first>")
    window.pick("When", "At a time")
    window.fill(like("Time, such as"), "half past never")
    window.click("Queue")
    window.find(like("half past never"), "label")
    assert not order(quiet)

    window.fill(like("Time, such as"), "23:30")
    window.find(re.compile("Will run.* 23:30"), "label")
    window.key("ctrl+Return")

    (job,) = wait_for(lambda: quiet.json("list")["jobs"])
    assert (job["text"], job["session"]) == ("Add tests <first>", session.id)
    assert 7 * HOUR < epoch(job["next_at"]) - time.time() < 10 * HOUR
    window.wait_until_gone("New Job")


def test_a_draft_outlives_an_error_and_the_window(quiet, window):
    session = add_session(quiet, "Split the parser")
    compose(window.open(), "parser")
    window.type("Hard to type again")

    hidden = session.path.rename(quiet.home / "hidden")
    window.click("Queue")
    window.find(like(session.id[:8]), "label")
    assert window.find("Message", "text box", state="sensitive").text() == "Hard to type again"
    hidden.rename(session.path)

    window.key("Escape")
    window.wait_until_gone("New Job")
    window.close()
    compose(window.open(), "parser")
    assert window.find("Message", "text box").text() == "Hard to type again"

    window.click("Queue")
    window.wait_until_gone("New Job")
    wait_for(lambda: quiet.json("list", "--all")["jobs"])
    compose(window, "parser")
    assert window.find("Message", "text box").text() == ""


def test_a_job_is_edited_and_run_now(quiet, window):
    job = queue_later(quiet, "Frist draft")
    due = quiet.job(job)["next_at"]
    window.open().go("Queue")

    from_menu(window, "Frist draft", "Edit…")
    window.fill("Message", "First draft")
    window.click("Save")
    assert quiet.wait_for_job(job, text="First draft")["next_at"] == due

    window.wait_until_gone("Edit Job")
    from_menu(window, "First draft", "Run Now")
    quiet.wait_for_job(job, state="done")
    window.find(like("All done"), "label", row=like("First draft"))


def test_jobs_are_reordered_by_menu_keyboard_and_drag(quiet, window):
    for text in ("alpha", "beta", "gamma"):
        queue_later(quiet, text)
    window.open().go("Queue")

    def expect(*texts):
        wait_for(lambda: order(quiet) == list(texts), 20, lambda: order(quiet))
        shown = lambda: [each.name for each in window.all(like("“"), "list item")]  # noqa: E731
        window.wait(lambda: shown() == [f"Message “{text}”" for text in texts], texts)

    from_menu(window, "gamma", "Move to Top")
    expect("gamma", "alpha", "beta")

    window.key("alt+Down")
    expect("alpha", "gamma", "beta")
    window.key("alt+Up")
    expect("gamma", "alpha", "beta")

    # The second key comes before the first is stored.
    with closing(sqlite3.connect(quiet.data / "rekindle.db", timeout=30)) as store:
        store.execute("BEGIN IMMEDIATE")
        window.key("alt+Down", "alt+Down")
        window.go("Today")
    window.go("Queue")
    expect("alpha", "beta", "gamma")

    window.drag(*(window.point(like(text), "list item") for text in ("beta", "alpha")), steps=20)
    expect("beta", "alpha", "gamma")


def test_cancelling_is_undone_and_a_cancelled_job_is_retried(quiet, window):
    job = queue_later(quiet, "Tidy up")
    due = quiet.job(job)["next_at"]
    window.open().go("Queue")

    from_menu(window, "Tidy up", "Cancel Job")
    quiet.wait_for_job(job, state="cancelled")
    window.click("Undo")
    wait_for(lambda: quiet.job(job)["state"] != "cancelled")
    assert quiet.job(job)["next_at"] == due

    quiet.run("cancel", job)
    window.click("Retry", row=like("Tidy up"))
    wait_for(lambda: quiet.job(job)["state"] != "cancelled")


def test_a_run_is_stopped_only_after_asking(quiet, window):
    keep_busy(quiet.project, "make check")
    job = quiet.queue("add", "-m", "Run the suite", "--session", "new")
    window.open().go("Queue")
    window.find(like("Bash: make check"), "label")

    from_menu(window, "Run the suite", "Stop…")
    window.click("Keep Running")
    window.wait_until_gone("Keep Running")
    assert quiet.job(job)["state"] == "running"

    from_menu(window, "Run the suite", "Stop…")
    window.click("Stop")
    quiet.wait_for_job(job, state="cancelled")


@pytest.mark.parametrize("has_terminal", [True, False], ids=["a terminal", "none"])
def test_taking_over_opens_the_session_in_a_terminal(quiet, window, has_terminal):
    session = add_session(quiet, "Split the parser")
    job = quiet.queue("add", "-m", "Go on", "--session", session.id)
    quiet.run("tick")
    quiet.wait_for_job(job, state="done")

    tools, opened = quiet.home / "tools", quiet.home / "opened"
    agent = write_script(tools / "agent", f'[ "$1" = -p ] || echo "$PWD $*" >{opened}')
    quiet.run("config", "claude.path", agent)
    if has_terminal:
        write_script(tools / "xterm", '[ "$1" = -e ] && shift && exec "$@"')

    window.open(PATH=str(tools)).go("Queue")
    window.click("Take Over", row=like("Go on"))

    if not has_terminal:
        window.find(like("No terminal can be found"), "label")
        return
    folder, *arguments = wait_for(lambda: opened.exists() and opened.read_text()).split()
    assert Path(folder) == Path(session.cwd)
    assert arguments[arguments.index("--resume") + 1] == session.id


def test_markup_and_long_texts_stay_text_and_fit_a_phone(quiet, window):
    endless = HOSTILE + "W" * 3000 + "\n" + "word " * 100_000
    add_session(quiet, endless, "<i>" + "folder" * 20, reset=int(time.time() + HOUR))
    session = add_session(quiet, endless)
    waiting = quiet.queue("add", "--session", session.id, "--at", "+3h", input=endless)
    ended = add_ended_job(quiet, waiting, 60, reply=endless)
    literal = like(HOSTILE.partition(" \x1b")[0])
    window.open().resize(360, 700)

    def assert_fits():
        top = window.topmost()
        assert top.children[0].extents().width <= 360
        assert not [each for each in top.walk() if "\x1b" in each.name]

    for page in PAGES:
        window.go(page)
        window.find(literal, "button" if page == "Schedule" else "label")
        assert_fits()

    for deed in (lambda: window.act("show-job", ended), lambda: window.key("ctrl+n")):
        window.open_by(deed)
        window.wait(lambda: any(literal.search(each.name) for each in window.topmost().walk()))
        assert_fits()
        window.dismiss()


def test_a_new_session_is_begun_in_a_typed_folder(quiet, window):
    window.open().open_by(lambda: window.key("ctrl+n"))
    window.type("~/project")
    window.click("~/project", "list item")
    window.fill("Message", "Start afresh")
    window.pick("Permission Mode", "plan")
    window.click("Queue")

    (job,) = wait_for(lambda: quiet.json("list", "--all")["jobs"])
    job = quiet.wait_for_job(job["id"], state="done")
    assert (job["cwd"], job["permission_mode"]) == (str(quiet.project), "plan")


@pytest.mark.parametrize("screen", [[(400, 800)]], indirect=True, ids=["phone"])
def test_a_rows_button_goes_under_its_text_on_a_phone(quiet, screen, window):
    queue_later(quiet, "Tidy up")
    quiet.sql("INSERT INTO notes VALUES ('window-size', '(1000, 760, true)')")
    window.open().go("Queue")

    def top(name, role):
        return window.find(name, role, row=like("Tidy up")).extents().y

    window.wait(lambda: top("Edit…", "button") > top(like("Waiting for"), "label"))
