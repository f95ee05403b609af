"""An application's accessibility tree, read straight from the bus.

libatspi would tie the whole process to the first bus that it meets, and each test has its own.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import dbus
from dbus.lowlevel import ErrorMessage, MethodCallMessage

ATSPI = "org.a11y.atspi."
ROOT = "/org/a11y/atspi/accessible/root"
WINDOW_COORDINATES = 1
LABELLED_BY = 2

# The bits of AtspiStateType that tests ask about.
STATES = {
    0: "invalid",  # what GTK 4.8 sets in place of 36
    4: "checked",
    7: "editable",
    12: "focused",
    20: "pressed",
    23: "selected",
    24: "sensitive",
    25: "showing",
    36: "invalid",
}

Pattern = str | re.Pattern | None


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def at(self, across: float = 0.5, down: float = 0.5) -> tuple[int, int]:
        return round(self.x + across * self.width), round(self.y + down * self.height)

    def holds(self, point: tuple[int, int]) -> bool:
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height


@dataclass(eq=False)
class Node:
    """A widget. Its name, role, states and children are as they were when the tree was read."""

    tree: "Tree"
    path: str
    parent: "Node | None" = None
    name: str = ""
    role: str = ""
    states: frozenset[str] = frozenset()
    children: list["Node"] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"{self.role} {self.name[:200]!r} [{' '.join(sorted(self.states))}]"

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Node"]:
        node = self
        while node := node.parent:
            yield node

    def matches(self, name: Pattern, role: str | None) -> bool:
        """A role is matched by its end, since "push button" became "button" along the way."""
        is_named = name.search(self.name) if isinstance(name, re.Pattern) else name == self.name
        return bool(name is None or is_named) and (role is None or self.role.endswith(role))

    def outline(self, depth: int = 0) -> str:
        is_telling = self.name and not re.match("Gtk|Adw", self.name) or "editable" in self.states
        line = f"{'  ' * depth}{self!r}\n" if is_telling else ""
        return line + "".join(child.outline(depth + bool(line)) for child in self.children)

    def extents(self) -> Box:
        arguments = ("u", WINDOW_COORDINATES)
        return Box(*map(int, self.tree.call(self.path, "Component.GetExtents", *arguments)))

    def is_shown(self) -> bool:
        """GTK 4.8 lists the hidden pages of a stack too, but no point lies in what is hidden."""
        box = self.extents()
        if not box.width or not box.height:
            return False
        arguments = ("iiu", *box.at(), WINDOW_COORDINATES)
        return "showing" in self.states or self.tree.call(
            self.path, "Component.Contains", *arguments
        )

    def text(self) -> str:
        # GTK 4.8 takes no -1 for the end.
        length = self.tree.call(self.path, "Properties.Get", "ss", ATSPI + "Text", "CharacterCount")
        return str(self.tree.call(self.path, "Text.GetText", "ii", 0, length))


class Tree:
    def __init__(self, bus: dbus.bus.BusConnection, owner: str) -> None:
        self.bus, self.owner = bus, owner

    def _send(self, path: str, method: str, signature: str = "", *arguments: object) -> Any:
        """Returns a function that waits for the answer, which is None if the widget is gone."""
        interface, member = method.split(".")
        interface = dbus.PROPERTIES_IFACE if interface == "Properties" else ATSPI + interface
        message = MethodCallMessage(self.owner, path, interface, member)
        message.append(*arguments, signature=signature)
        replies = []
        call = self.bus.send_message_with_reply(
            message, replies.append, 30, require_main_loop=False
        )

        def receive() -> Any:
            call.block()
            return None if isinstance(replies[0], ErrorMessage) else replies[0].get_args_list()[0]

        return receive

    def call(self, path: str, method: str, signature: str = "", *arguments: object) -> Any:
        answer = self._send(path, method, signature, *arguments)()
        if answer is None:
            raise LookupError(f"{path} does not answer {method}")
        return answer

    def read(self, depth: int | None = None) -> Node:
        """A whole level is asked for at once, which saves most of the waiting."""
        level = [root := Node(self, ROOT)]
        for _ in itertools.count() if depth is None else range(depth + 1):
            if not level:
                break
            questions = [self._ask_about(node) for node in level]
            for node, answers in zip(level, questions):
                self._fill_in(node, *(receive() for receive in answers))
            level = [child for node in level for child in node.children]
        return root

    def _ask_about(self, node: Node) -> list[Any]:
        return [
            self._send(node.path, "Properties.Get", "ss", ATSPI + "Accessible", "Name"),
            self._send(node.path, "Accessible.GetRoleName"),
            self._send(node.path, "Accessible.GetState"),
            self._send(node.path, "Accessible.GetChildren"),
        ]

    def _read_label(self, node: Node) -> str:
        """GTK 4.22 gives a menu item no name, but says which widget labels it."""
        relations = dict(self._send(node.path, "Accessible.GetRelationSet")() or ())
        for _, path in relations.get(LABELLED_BY, ()):
            return str(self._send(path, "Text.GetText", "ii", 0, -1)() or "")
        return ""

    def _fill_in(self, node: Node, name: Any, role: Any, states: Any, children: Any) -> None:
        if None in (name, role, states, children):
            return
        bits = states[0] | states[1] << 32
        node.name, node.role = without_echo(str(name)), str(role)
        if node.role == "menu item" and not name:
            node.name = self._read_label(node)
        node.states = frozenset(state for bit, state in STATES.items() if bits >> bit & 1)
        node.children = [Node(self, str(path), node) for _, path in children]


def without_echo(name: str) -> str:
    """GTK 4.8 joins a widget's label to that of the label in it, as in "_Save Save"."""
    half = (plain := name.replace("_", "", 1))[: len(plain) // 2]
    return half if plain == f"{half} {half}" else name
