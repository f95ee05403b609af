"""What the companion does for the desktop. A script that notes its calls is the window here."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import dbus
import pytest

from support import world as world_module
from support.busy_week import MINUTE, add_session, keep_busy, use_agent
from support.desktop import Desktop
from support.screen import NOTIFICATIONS
from support.world import REKINDLE, wait_for

APP_ID = "io.github.rekindle.Rekindle"


@pytest.fixture
def alone(world, monkeypatch):
    """A companion with no window beside it."""
    use_agent(world)
    copy = Path(shutil.copy(REKINDLE, world.runtime))
    monkeypatch.setattr(world_module, "REKINDLE", copy)
    return copy


@pytest.fixture
def opened(world, alone):
    """Returns the window's calls so far, each as its arguments, display and activation token."""
    calls, script = world.runtime / "calls", Path(f"{alone}-gtk")
    script.write_text(f'#!/bin/sh\necho "$*|$DISPLAY|$XDG_ACTIVATION_TOKEN" >>{calls}\n')
    script.chmod(0o755)
    calls.touch()
    return lambda: [line.split("|") for line in calls.read_text().splitlines()]


def finish_a_job(world):
    job = world.queue("add", "-m", "task", "--session", "new")
    world.run("tick")
    world.wait_for_job(job, state="done")
    wait_until_announced(world)
    return job


def announcers(world):
    return world.processes("work", "announce")


def wait_until_announced(world):
    wait_for(lambda: not world.sql("SELECT 1 FROM log WHERE unsent"))


def wait_for_keeper(world):
    """The one process that is left, once it has let go of the store."""

    def keeper():
        pids = announcers(world)
        files = [
            os.path.realpath(each) for pid in pids for each in Path(f"/proc/{pid}/fd").glob("*")
        ]
        return len(pids) == 1 and not any("rekindle.db" in each for each in files) and pids[0]

    return wait_for(keeper)


def test_gui_becomes_the_window(world, opened):
    world.run("gui", "--home", "elsewhere")

    assert opened()[0][0] == f"--home {world.project}/elsewhere"


def test_gui_says_that_the_window_is_not_installed(world, alone):
    assert "not installed" in world.run("gui", status=1).stderr


def test_a_click_opens_the_job_though_a_scheduler_started_it(world, dunst, opened):
    job = world.queue("add", "-m", "task", "--session", "new")
    bare = {name: world.env[name] for name in ("HOME", "PATH", "G_DEBUG")}
    subprocess.run([world_module.REKINDLE, "tick"], env=bare, check=True)
    wait_until_announced(world)
    wait_for_keeper(world)

    dunst.click()

    assert wait_for(opened) == [[f"--home {world.data} --job {job}", world.env["DISPLAY"], ""]]
    wait_for(lambda: not announcers(world))


def test_one_process_keeps_one_notification_for_each_job(world, dunst, opened):
    busy = keep_busy(world.project, "make")
    first = world.queue("add", "-m", "first", "--session", "new")
    world.serve(stdout=subprocess.DEVNULL)
    wait_for(lambda: dunst.count() == 1)
    keeper = wait_for_keeper(world)

    busy.unlink()
    world.wait_for_job(first, state="done")
    second = finish_a_job(world)

    assert wait_for_keeper(world) == keeper
    assert world.log(first)[-2:] == ["working", "finished"]
    assert dunst.count() == 2
    dunst.click()
    wait_for(lambda: dunst.count() == 1)
    dunst.click()
    wait_for(lambda: len(opened()) == 2)
    assert {call[0].split()[-1] for call in opened()} == {first, second}


@pytest.mark.parametrize("ending", ["dismissed", "server gone"])
def test_nothing_is_left_once_no_click_can_come(world, dunst, opened, ending):
    finish_a_job(world)
    wait_for_keeper(world)

    dunst.dismiss_all() if ending == "dismissed" else dunst.process.kill()

    wait_for(lambda: not announcers(world))
    assert not opened()


def test_a_stuck_keeper_does_not_silence_later_notifications(world, dunst, opened):
    finish_a_job(world)
    os.kill(wait_for_keeper(world), signal.SIGSTOP)

    world.queue("add", "-m", "another", "--session", "new")
    world.run("tick")

    wait_for(lambda: dunst.count() == 2)


def test_a_click_does_not_bring_a_purged_store_back(world, dunst, opened):
    finish_a_job(world)
    wait_for_keeper(world)
    wait_for(lambda: not world.processes("work", "run"))

    world.run("uninstall", "--purge")
    dunst.click()

    wait_for(lambda: not announcers(world))
    assert not opened() and not world.data.exists()


@pytest.mark.parametrize("lack", ["display", "window"])
def test_nothing_stays_for_a_click_that_could_open_nothing(world, dunst, alone, opened, lack):
    if lack == "display":
        del world.env["DISPLAY"]
    else:
        Path(f"{alone}-gtk").unlink()

    finish_a_job(world)

    wait_for(lambda: not announcers(world))
    assert dunst.count() > 0


def test_nothing_stays_where_the_server_has_no_actions(world, desktop, opened):
    world.env["DISPLAY"] = ":7"

    finish_a_job(world)

    desktop.wait_for_notification("Finished")
    wait_for(lambda: not announcers(world))


def test_the_activation_token_is_passed_on(world, opened):
    Desktop(world, capabilities="body actions")
    world.env["DISPLAY"] = ":7"
    finish_a_job(world)
    wait_for_keeper(world)

    bus = dbus.bus.BusConnection(world.env["DBUS_SESSION_BUS_ADDRESS"])
    server = bus.get_object(NOTIFICATIONS, "/org/freedesktop/Notifications")
    for name, text in (("ActivationToken", "may-focus"), ("ActionInvoked", "default")):
        arguments = (NOTIFICATIONS, name, "us", [dbus.UInt32(1), text])
        server.EmitSignal(*arguments, dbus_interface="org.freedesktop.DBus.Mock")
    bus.close()

    assert wait_for(opened)[0][2] == "may-focus"


def test_resumed_finished_needs_you_and_missed_are_all_announced(world, desktop):
    use_agent(world)
    session = add_session(world, "Split the parser", reset=int(time.time()) - MINUTE)
    busy = keep_busy(Path(session.cwd), "make")
    world.run("resume", session.id)
    world.serve(stdout=subprocess.DEVNULL)
    assert "Split the parser" in desktop.wait_for_notification("working again")[0]

    busy.unlink()
    desktop.wait_for_notification("Finished")

    world.run("add", "-m", "more", "--session", session.id, "--at", "+5h")
    Path(session.cwd).rmdir()
    world.run("preheat", "+1h")
    desktop.wait_for_notification("is missing")

    world.age(120 * MINUTE)
    desktop.wait_for_notification("Missed")


def test_a_terminal_stays_open_only_after_a_failure(world):
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    assert world.start(REKINDLE, "hold", "true", **options).wait(30) == 0

    held = world.start(REKINDLE, "hold", REKINDLE, "takeover", "nonesuch", **options)
    assert "nonesuch" in held.stderr.readline()
    assert "Press Enter" in held.stderr.readline() + held.stderr.readline()
    wait_for(lambda: "pipe_read" in Path(f"/proc/{held.pid}/wchan").read_text())
    held.communicate("\n", timeout=30)
    assert held.returncode == 1


def test_what_is_installed_is_valid_and_complete(world):
    destination = world.home / "staged"
    install = ["meson", "install", "--no-rebuild", "-C", REKINDLE.parent, "--destdir", destination]
    subprocess.run(install, check=True, capture_output=True)

    (desktop_file,) = destination.rglob(f"applications/{APP_ID}.desktop")
    check = subprocess.run(["desktop-file-validate", desktop_file], capture_output=True, text=True)
    assert (check.returncode, check.stdout) == (0, "")
    entries = dict(
        each.split("=", 1) for each in desktop_file.read_text().splitlines() if "=" in each
    )
    window = destination / entries["Exec"].strip('"/')
    assert os.access(window, os.X_OK) and os.access(window.with_name("rekindle"), os.X_OK)
    icons = {each.name for each in destination.rglob("icons/hicolor/*/apps/*.svg")}
    assert icons == {f"{entries['Icon']}.svg", f"{entries['Icon']}-symbolic.svg"}
