"""What several tests of the window do with the queue and the calendar."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from support.busy_week import use_scheduler
from support.window import Point, Window, like
from support.world import World, epoch, wait_for

DAYS = "Mon Tue Wed Thu Fri Sat Sun".split()


def queue_later(world: World, text: str, at: str = "+3h") -> str:
    return world.queue("add", "-m", text, "--session", "new", "--at", at)


def order(world: World) -> list[str]:
    return [job["text"] for job in world.json("list")["jobs"]]


def compose(window: Window, search: str) -> None:
    window.open_by(lambda: window.key("ctrl+n"))
    window.find(like(search), "list item")
    window.type(search)
    window.click(like(search), "list item")
    window.find("Message", "text box", state="focused")


def from_menu(window: Window, row: str, item: str) -> None:
    window.click("More", row=like(row))
    window.choose(item)


def local(world: World, text: str | None = None) -> datetime:
    zone = ZoneInfo(world.env["TZ"])
    return datetime.fromtimestamp(epoch(text), zone) if text else datetime.now(zone)


def pings(world: World) -> set[str]:
    steps = world.json("plan", "--days", "7")["steps"]
    return {f"{local(world, step['at']):%a %H:%M}" for step in steps}


def expect_pings(world: World, *expected: str) -> None:
    wait_for(lambda: pings(world) == set(expected), 20, lambda: pings(world))


def slot(window: Window, text: str) -> Point:
    """The point on the screen of a time such as "Wed 06:10"."""
    day, hour, minute = re.split("[ :]", text)
    place = ((DAYS.index(day) + 0.5) / 7, (int(hour) + int(minute) / 60) / 24)
    return window.settle(lambda: window.reach(window.find("Week calendar"), *place), text)


def block(start: str) -> re.Pattern:
    return re.compile(f"^Preheat, {start} to ")


def open_schedule(window: Window, *rules: str) -> None:
    use_scheduler(window.world)
    for rule in rules:
        window.world.run("preheat", "add", *rule.split())
    window.open().resize(1000, 900)
    window.go("Schedule")
