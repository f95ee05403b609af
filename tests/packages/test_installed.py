"""What an installation holds, tried with the programs that read it.

It is the one under REKINDLE_PREFIX, or else the build, installed away from its own prefix.
"""

import gzip
import os
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from PIL import Image

from support.languages import translate
from support.screen import Screen
from support.window import Window
from support.world import ROOT, wait_for

APP_ID = "io.github.rekindle.Rekindle"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if "REKINDLE_PREFIX" in os.environ:
        return Path(os.environ["REKINDLE_PREFIX"])
    folder = tmp_path_factory.mktemp("moved here")
    install = ["meson", "install", "--quiet", "--no-rebuild", "--destdir", folder]
    subprocess.run([*install, "-C", ROOT / "build"], check=True)
    return next(folder.rglob("bin/rekindle")).parents[1]


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result
    return result.stdout


def test_the_translations_are_found(world, prefix):
    world.run("lang", "uk")
    said = output(prefix / "bin/rekindle", "help", env={"HOME": world.env["HOME"]})
    assert translate("uk", "Show or choose the language") in said


def test_the_desktop_file_and_the_metainfo_are_valid_and_agree(world, prefix):
    desktop = prefix / f"share/applications/{APP_ID}.desktop"
    metainfo = prefix / f"share/metainfo/{APP_ID}.metainfo.xml"
    assert output("desktop-file-validate", desktop) == ""
    verdict = subprocess.run(
        ["appstreamcli", "validate", "--no-net", metainfo], capture_output=True, text=True
    )
    faults = [line.split()[-1] for line in verdict.stdout.splitlines() if line[:2] in ("E:", "W:")]
    # The project has no homepage, which AppStream 1.0 warns of.
    assert verdict.returncode == 0 or faults == ["url-homepage-missing"], verdict
    component = ElementTree.parse(metainfo)
    assert component.find("launchable").text == desktop.name
    assert component.find("releases/release").get("version") in world.run("--version").stdout


def test_the_icons_are_there_and_can_be_drawn(prefix):
    icons = prefix / "share/icons/hicolor"
    assert f"Icon={APP_ID}\n" in (prefix / f"share/applications/{APP_ID}.desktop").read_text()
    assert Image.open(icons / f"48x48/apps/{APP_ID}.png").size == (48, 48)
    for name in (f"scalable/apps/{APP_ID}.svg", f"symbolic/apps/{APP_ID}-symbolic.svg"):
        drawn = subprocess.Popen(["rsvg-convert", icons / name], stdout=subprocess.PIPE)
        with drawn:
            assert Image.open(drawn.stdout).getbbox()


def test_the_bus_starts_the_window(world, prefix):
    screen = Screen(world)
    window = Window(screen)
    service = (prefix / f"share/dbus-1/services/{APP_ID}.service").read_text()
    if "REKINDLE_PREFIX" not in os.environ:
        service = re.sub('Exec=".*/bin/', f'Exec="{prefix}/bin/', service)
    (services := world.home / "services").mkdir()
    (services / f"{APP_ID}.service").write_text(service)
    config = world.home / "bus.conf"
    config.write_text(
        config.read_text().replace("</type>", f"</type><servicedir>{services}</servicedir>")
    )
    daemon = screen.bus.get_object("org.freedesktop.DBus", "/org/freedesktop/DBus")
    daemon.ReloadConfig()
    daemon.UpdateActivationEnvironment(world.env)

    output("gapplication", "launch", APP_ID, env=world.env)

    window.attach().find("Welcome to Rekindle", "label")
    assert Path(f"/proc/{window.pid}/exe").resolve() == prefix / "bin/rekindle-gtk"
    window.close()
    screen.close()


def test_the_man_page_is_valid_and_has_all_that_help_has(world, prefix):
    (path,) = (prefix / "share/man/man1").glob("rekindle.1*")
    source = (gzip.open if path.suffix == ".gz" else open)(path, "rt").read()
    lint = subprocess.run(
        ["mandoc", "-Tlint", "-Wwarning"], input=source, text=True, capture_output=True
    )
    assert [line for line in lint.stdout.splitlines() if "missing date" not in line] == []

    page = re.sub(".\b", "", output("mandoc", "-Tutf8", "-Owidth=900", input=source))
    commands = re.findall(r"^  ([a-z]+)  ", world.run("help").stdout, re.M)
    assert {"status", "preheat", "lang"} < set(commands)
    common = re.search("^OPTIONS$.*^COMMANDS$", page, re.M | re.S)[0]
    for command in commands:
        entry = re.search(rf"^COMMANDS$.*?^ {{7}}{command}\b(.*?)^ {{0,7}}\S", page, re.M | re.S)[1]
        for option in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", world.run(command, "-h").stdout, re.M):
            assert option in entry + common, (command, option)
    for key in world.json("config")["settings"]:
        assert f"       {key}" in page


class Shell:
    """An interactive one in tmux, which has to find the completions by itself."""

    def __init__(self, world, prefix, name):
        self.world = world
        share = prefix / "share"
        (world.home / ".bashrc").write_text(". /usr/share/bash-completion/bash_completion\n")
        (world.home / ".zshrc").write_text(
            f"fpath+=('{share}/zsh/site-functions')\nautoload compinit\ncompinit -u\n"
        )
        self.env = world.env | {
            "PATH": f"{prefix}/bin:{world.env['PATH']}",
            "XDG_DATA_DIRS": f"{share}:/usr/share",
        }
        # Or else fish reads every man page in the background.
        (world.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        self.tmux("new-session", "-d", "-x", "200", "-c", world.project, "env", name)

    def tmux(self, *arguments):
        return output("tmux", "-u", "-S", self.world.runtime / "tmux", *arguments, env=self.env)

    def expect(self, text):
        pane = lambda: self.tmux("capture-pane", "-p")  # noqa: E731
        wait_for(lambda: text in pane(), describe=pane)

    def complete(self, typed):
        """The arguments that the shell passes on, once Tab has been pressed."""
        heard = self.world.runtime / "heard"
        self.tmux("send-keys", f"rekindle {typed}", "Tab", f" >{heard}", "C-a", "echo ", "Enter")
        line = wait_for(lambda: heard.exists() and heard.read_text())
        heard.unlink()
        return line.removeprefix("rekindle ").strip()


@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_a_real_shell_completes(stand_in, prefix, name):
    job = stand_in.queue("add", "--session", "new", "-m", "a: $(b)", "--at", "+2h")
    (stand_in.project / "my rules.json").touch()
    shell = Shell(stand_in, prefix, name)
    shell.tmux("send-keys", "echo is'' ready", "Enter")
    shell.expect("is ready")
    cases = {
        "prehe": "preheat",
        "preheat imp": "preheat import",
        "preheat import my": "preheat import my rules.json",
        "add --message-f": "add --message-file",
        "add --message-file=my": "add --message-file=my rules.json",
        "--agent cod": "--agent codex",
        "--json list --agent=cod": "--json list --agent=codex",
        "cancel ": f"cancel {job}",
        "config leg-": "config leg-minutes",
        "lang zh": "lang zh_CN",
        "status my": "status my",
    }
    assert {typed: shell.complete(typed) for typed in cases} == cases


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("account ", "list add remove login"),
        ("move 12 ", "first last up down"),
        ("auto ", "on off inherit status"),
        ("auto on --scope ", "task session project all"),
        ("add --session ", "auto new"),
        ("add ", ""),
        ("help rehe", "rehearse"),
        ("wor", ""),
        ("nonsense ", ""),
        ("--nonsense=", ""),
    ],
)
def test_what_is_offered(world, typed, expected):
    fresh = {"REKINDLE_HOME": str(world.home / "fresh")}
    lines = world.run("complete", *typed.split(" "), env=fresh).stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == expected.split()
    assert not (world.home / "fresh").exists()
