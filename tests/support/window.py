"""Rekindle's window, found through the accessibility tree and worked by pointer and keys."""

import functools
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageChops

from support.accessible import ROOT, Box, Node, Pattern, Tree
from support.languages import localize
from support.screen import Screen
from support.world import REKINDLE, wait_for

WINDOW = Path(os.environ.get("REKINDLE_WINDOW_PROGRAM", f"{REKINDLE}-gtk"))
PATIENCE = float(os.environ.get("REKINDLE_WINDOW_PATIENCE", 30))
DIALOG_ROLES = ("dialog", "alert dialog", "alert")
PAGES = ("Today", "Schedule", "Queue")

Point = tuple[int, int]
Value = TypeVar("Value")


@functools.cache
def gtk_environment() -> dict[str, str]:
    """No GL, and the settings schemas of the very GTK that the window is linked to."""
    libraries = subprocess.check_output(["ldd", WINDOW], text=True)
    library = Path(re.search(r"libgtk-4\.so\.1 => (\S+)", libraries)[1]).resolve()
    minor = int(library.name.split(".")[3]) // 100
    # GTK 4.16 changed the switch, and warns about the old one.
    switch = {"GDK_DISABLE": "gl,vulkan"} if minor >= 16 else {"GDK_DEBUG": "gl-disable"}
    return switch | {"GSETTINGS_SCHEMA_DIR": str(library.parents[1] / "share/glib-2.0/schemas")}


def like(text: str) -> re.Pattern:
    """Matches a name that has this text in it."""
    return re.compile(re.escape(text))


class Window:
    """One at a time on a screen. A name is matched whole, or else is a regular expression."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.world = screen, screen.world
        self.world.env |= gtk_environment()
        self.errors = self.world.runtime / "window-errors"
        self.errors.touch()
        self.process: subprocess.Popen | None = None
        self.language = "en"  # Names are given in English, and looked for in this.

    def launch(self, *arguments: object, **environment: str) -> subprocess.Popen:
        """Warnings are collected for check(), which tells more than a crash at the first would."""
        environment = self.world.env | {"G_DEBUG": "", "G_ENABLE_DIAGNOSTIC": "1"} | environment
        with self.errors.open("a") as errors:
            return self.world.start(WINDOW, *map(str, arguments), env=environment, stderr=errors)

    def open(self, *arguments: object, **environment: str) -> "Window":
        self.process = self.launch(*arguments, **environment)
        return self.attach()

    def attach(self) -> "Window":
        """Wait for a window, whoever started it."""
        registry = Tree(self.screen.bus, "org.a11y.atspi.Registry")

        def list_owners() -> list[str]:
            self._check_alive()
            children = registry.call(ROOT, "Accessible.GetChildren")
            return [name for name, _ in children if self.screen.bus.name_has_owner(name)]

        (owner,) = wait_for(list_owners, PATIENCE)
        self.tree = Tree(self.screen.bus, owner)
        self.pid = self.screen.pid_of(owner)
        self.wait(self.is_active)
        return self

    def close(self) -> None:
        self.key("ctrl+q")
        wait_for(lambda: not self.screen.bus.name_has_owner(self.tree.owner), PATIENCE)
        if process := self.process:
            self.process = None
            assert process.wait(PATIENCE) == 0, self.errors.read_text()

    def end(self) -> None:
        if process := self.process:
            self.process = None
            process.terminate()
            assert process.wait(PATIENCE) == 0, self.errors.read_text()

    def kill(self) -> None:
        process, self.process = self.process, None
        process.kill()
        process.wait()
        wait_for(lambda: not self.screen.bus.name_has_owner(self.tree.owner), PATIENCE)

    def check(self) -> None:
        self._check_alive()
        assert not (errors := self.errors.read_text(errors="replace")), errors

    def _check_alive(self) -> None:
        if self.process and self.process.poll():
            raise AssertionError(f"exit status {self.process.poll()}\n{self.errors.read_text()}")

    # Looking

    def wait(self, condition: Callable[[], Value], wanted: object = "a condition") -> Value:
        """As wait_for(), but a widget that vanishes meanwhile only means another try."""

        def attempt() -> Value | None:
            self._check_alive()
            with suppress(LookupError):
                return condition()

        return wait_for(attempt, PATIENCE, lambda: f"{wanted}, in\n{self.tree.read().outline()}")

    def all(self, name: Pattern = None, role: str | None = None, row: Pattern = None) -> list[Node]:
        """What is on show now, the topmost dialog first. `row` is a name in the same row."""
        found = []
        name, row = localize(self.language, name), localize(self.language, row)
        for toplevel in reversed(self.tree.read().children):
            for node in toplevel.walk():
                with suppress(LookupError):
                    if node.matches(name, role) and is_in_row(node, row) and node.is_shown():
                        found.append(node)
        return found

    def find(
        self, name: Pattern = None, role: str | None = None, row: Pattern = None, state: str = ""
    ) -> Node:
        def first() -> Node | None:
            fitting = (
                each for each in self.all(name, role, row) if not state or state in each.states
            )
            return next(fitting, None)

        return self.wait(first, (name, role, row, state))

    def wait_until_gone(self, name: Pattern, role: str | None = None) -> None:
        self.wait(lambda: not self.all(name, role), f"no {name}")

    def focused(self) -> Node | None:
        nodes = [node for node in self.topmost().walk() if "focused" in node.states]
        return nodes[-1] if nodes else None

    def topmost(self, depth: int | None = None) -> Node:
        return self.tree.read(depth).children[-1]

    def is_active(self) -> bool:
        """Whether keys go to the topmost of the program's windows."""
        active = self.screen.xdotool("getactivewindow", "getwindowname")
        return (
            self.screen.xdotool("getwindowfocus", "getwindowname")
            == active
            == f"{self.topmost(1).name}\n"
        )

    def _surfaces(self) -> list[tuple[str, int, Box]]:
        """The title, id and place of each of the program's X windows, popovers included."""
        search = ("search", "--all", "--onlyvisible", "--pid", self.pid, "--name", "")
        asking = ("getwindowname", "%@", "getwindowgeometry", "--shell", "%@")
        titles, _, places = self.screen.xdotool(*search, *asking).partition("WINDOW=")
        found = re.findall(r"(\d+)\nX=(.+)\nY=(.+)\nWIDTH=(.+)\nHEIGHT=(.+)", places)
        return [
            (title, int(number), Box(*map(int, box)))
            for title, (number, *box) in zip(titles.split("\n"), found)
        ]

    def box(self, node: Node) -> Box:
        """Where it is on the screen. GTK knows only where it is in its toplevel or popover."""
        own, surfaces = node.extents(), self._surfaces()
        *inner, toplevel, _ = node, *node.ancestors()
        content = toplevel.children[0].extents()
        framing = [
            box for title, _, box in surfaces if title == toplevel.name and frames(box, content)
        ]
        popovers = {box[2:]: box for _, _, box in surfaces if not frames(box, content)}
        for origin in map(Node.extents, inner if popovers else ()):
            if surface := popovers.get(origin[2:]):
                return own._replace(x=surface.x + own.x - origin.x, y=surface.y + own.y - origin.y)

        surface = framing[-1]
        border = (surface.width - content.width) // 2
        x, y = surface.x + border - content.x, surface.y + border - content.y
        return own._replace(x=x + own.x, y=y + own.y)

    def content(self) -> Box:
        """The main window without its border."""
        return self.wait(lambda: self.box(self.tree.read(2).children[0].children[0]))

    def screenshot(self) -> Image.Image:
        """The main window, and whatever of a dialog or popover sticks out, once nothing moves."""
        content = self.content()
        boxes = [box for _, _, box in self._surfaces() if not covers(box, content)] + [content]
        area = (
            max(0, min(box.x for box in boxes)),
            max(0, min(box.y for box in boxes)),
            max(box.x + box.width for box in boxes),
            max(box.y + box.height for box in boxes),
        )
        shots = [self.screen.grab(area)]

        def is_still() -> bool:
            shots.append(self.screen.grab(area))
            changes = (ImageChops.difference(shots[-1], each).getbbox() for each in shots[-4:-1])
            # A spinner never rests.
            return len(shots) > 20 or len(shots) > 3 and not any(changes)

        wait_for(is_still)
        return shots[-1]

    # Acting

    def key(self, *keys: str) -> None:
        self.screen.xdotool("key", *keys)

    def type(self, text: str) -> None:
        # xdotool takes a carriage return for the Return key.
        self.screen.xdotool("type", "--", text.replace("\n", "\r"))

    def go(self, page: str) -> None:
        self.key(f"alt+{PAGES.index(page) + 1}")
        self.find(like(page), "tab", state="selected")

    def open_by(self, deed: Callable[[], object]) -> None:
        """Do what opens a dialog or a popover, and wait until that is there."""

        def layers() -> tuple[int, int]:
            # Newer versions of libadwaita draw their dialogs inside the window.
            dialogs = [node for node in self.tree.read().walk() if node.role in DIALOG_ROLES]
            return len(self._surfaces()), len(dialogs)

        self.screen.xdotool("mousemove", 0, 0)
        before = layers()
        deed()
        self.wait(lambda: layers() > before and self.is_active(), "a dialog")

    def act(self, action: str, *parameters: object) -> None:
        """Activate one of the application's actions over the bus."""
        names = [each for each in self.screen.bus.list_names() if each.startswith("io.github.")]
        (name,) = [each for each in names if self.screen.pid_of(each) == self.pid]
        method = (name, "/" + name.replace(".", "/"), "org.gtk.Actions", "Activate")
        self.screen.bus.call_blocking(*method, "sava{sv}", [action, list(parameters), {}])

    def reach(self, node: Node, across: float = 0.5, down: float = 0.5) -> Point | None:
        """A point of the widget, once it is in view. Until then, each call turns the wheel."""
        point = self.box(node).at(across, down)
        for view in map(self.box, scrolled_views(node)):
            margin = min(8, view.height // 4)
            if not view.y + margin <= point[1] < view.y + view.height - margin:
                wheel = 4 if point[1] < view.y + margin else 5
                turns = 1 + abs(point[1] - view.at()[1]) // 200
                self.screen.xdotool("mousemove", view.x + 4, view.at()[1])
                self.screen.xdotool("click", "--repeat", turns, "--delay", 10, wheel)
                return None
        return point

    def settle(self, locate: Callable[[], Point | None], wanted: object) -> Point:
        """The point, once it has stopped moving."""
        points = [None]

        def steady() -> Point | None:
            points.append(locate())
            return points[-1] if points[-1] == points[-2] else None

        return self.wait(steady, wanted)

    def point(self, name: Pattern = None, role: str | None = None, row: Pattern = None) -> Point:
        def locate() -> Point | None:
            nodes = [each for each in self.all(name, role, row) if "sensitive" in each.states]
            return self.reach(nodes[0]) if nodes else None

        return self.settle(locate, (name, role, row))

    def click(self, name: Pattern = None, role: str | None = "button", row: Pattern = None) -> None:
        self.click_at(self.point(name, role, row))

    def click_at(self, point: Point) -> None:
        self.screen.xdotool("mousemove", *point, "click", 1)

    def fill(self, name: Pattern, text: str, role: str = "text box") -> None:
        self.click(name, role)
        self.key("ctrl+a")
        self.type(text)

    def choose(self, item: str) -> None:
        """An item of the menu that is open."""
        self.click(item, "menu item")

    def pick(self, row: str, option: str) -> None:
        self.open_by(lambda: self.click(row, None))
        self.click(option, "label")

    def dismiss(self) -> None:
        """Close the topmost dialog."""
        path = self.topmost(1).path
        self.key("Escape")
        self.wait(lambda: self.topmost(1).path != path and self.is_active())

    def drag(self, start: Point, end: Point, steps: int = 8, release: bool = True) -> None:
        moves = ["mousemove", *start, "mousedown", 1]
        for step in range(1, steps + 1):
            place = (first + (last - first) * step // steps for first, last in zip(start, end))
            moves += ["sleep", 0.02, "mousemove", *place]
        self.screen.xdotool(*moves, *(["sleep", 0.02, "mouseup", 1] if release else []))

    def resize(self, width: int, height: int) -> None:
        """Give the content this size, which fails if the window needs more."""
        content = self.content()
        _, number, outer = next(each for each in self._surfaces() if covers(each[2], content))
        size = (width + outer.width - content.width, height + outer.height - content.height)

        def pull() -> bool:
            """As a hand would, it keeps on while the window adapts."""
            self.screen.xdotool("windowsize", number, *size, "windowmove", number, 50, 120)
            return self.content()[2:] == (width, height)

        self.wait(pull, f"a size of {width}x{height}")


def covers(outer: Box, inner: Box) -> bool:
    return outer.holds(inner.at(0, 0)) and outer.holds(inner.at(1, 1))


def frames(surface: Box, content: Box) -> bool:
    """With no compositor that it knows, GTK draws an even border and no shadow."""
    return 0 <= surface.width - content.width == surface.height - content.height < 20


def is_in_row(node: Node, name: Pattern) -> bool:
    if name is None:
        return True
    rows = [each for each in (node, *node.ancestors()) if each.role == "list item"]
    return any(each.matches(name, None) for row in rows for each in row.walk())


def scrolled_views(node: Node) -> Iterator[Node]:
    """The outermost first. A popover is not scrolled with the widget that it points to."""
    views = []
    for each in node.ancestors():
        if each.role == "menu" or "Popover" in each.name:
            break
        if any(child.role == "scroll bar" for child in each.children):
            views.append(each)
    return reversed(views)
