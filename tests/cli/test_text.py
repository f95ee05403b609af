"""Text stays text: each of the awkward texts, in each place that it can reach."""

import json
import re
import shlex
import shutil
import subprocess
import time
from contextlib import closing
from email.header import decode_header, make_header
from xml.etree import ElementTree

import pytest

from support.awkward import (
    ALL,
    CONTROL,
    TEXTS,
    assert_not_obeyed,
    assert_shown_safely,
    split_as_systemd,
)
from support.chat import Chat
from support.desktop import Desktop
from support.receiver import Receiver
from support.transcripts import Transcript, limit, prompt, reply
from support.world import REKINDLE, ROOT, wait_for


@pytest.fixture(params=TEXTS)
def text(request, stand_in):
    yield TEXTS[request.param]
    assert_not_obeyed(stand_in)


def make_folder(world, text):
    (world.home / text).mkdir()
    return world.home / text


def add_tool(world, name, script):
    folder = world.runtime / "tools"
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o700)
    world.env["PATH"] = f"{folder}:{world.env['PATH']}"


def move_in(world, text, *commands):
    """Runs a copy of Rekindle in a folder of that name, with its data there too.

    Returns the last result. The copy then gives way to a script that prints its arguments.
    """
    folder = make_folder(world, text)
    world.data = folder / "data"
    program = shutil.copy(REKINDLE, folder)
    for command in (["config", "claude.path", REKINDLE], *commands):
        result = subprocess.run(
            [program, "--home", world.data, *command],
            env=world.env,
            cwd=world.project,
            capture_output=True,
            text=True,
        )
        assert_shown_safely(result.stdout + result.stderr)
    (folder / "rekindle").unlink()
    (folder / "rekindle").write_text('#!/bin/sh\nprintf "%s\\0" "$@" >"$HOME/arguments"\n')
    (folder / "rekindle").chmod(0o700)
    return result


def assert_calls_home(world, command, verb):
    (world.home / "arguments").unlink(missing_ok=True)
    subprocess.run(command, env=world.env, cwd=world.project, input=b"", check=True)
    arguments = (world.home / "arguments").read_bytes().decode().split("\0")
    assert arguments[0] == verb
    assert arguments[arguments.index("--home") + 1] == str(world.data)


def test_a_message_and_its_folder_reach_the_agent(stand_in, text):
    folder = make_folder(stand_in, text)
    job = stand_in.queue("add", "-m", text, "--session", "new", "--project", folder)
    stand_in.run("tick")

    stand_in.wait_for_job(job, state="done")
    (transcript,) = stand_in.config.glob("projects/*/*.jsonl")
    record = json.loads(transcript.read_bytes().split(b"\n")[0])
    assert (record["message"]["content"], record["cwd"]) == (text, str(folder))


def test_the_terminal_is_given_no_escape(stand_in):
    folder = make_folder(stand_in, TEXTS["escapes"])
    title = {"type": "custom-title", "customTitle": TEXTS["escapes"]}
    chat = Chat(stand_in, prompt(ALL), limit(int(time.time()) + 3600), title, cwd=folder)
    stand_in.run("install")
    job = stand_in.queue("add", "-m", ALL, "--session", chat.id)
    stand_in.run("account", "add", "other", folder, "--agent", "claude")
    stand_in.run("config", "continue-prompt", ALL)
    assert_shown_safely(chat.type(f"/delay at 25:00{ALL}") + chat.type("/delay list"))

    assert stand_in.job(job)["text"] == ALL
    commands = "status|sessions|list|plan|config|account list|auto status|log --all|doctor"
    for command in [*commands.split("|"), f"show {job}", f"show {TEXTS['escapes'][:9]}"]:
        for form in ([], ["--json"]):
            result = stand_in.run(*command.split(), *form, status=None)
            assert result.stdout or result.stderr
            assert_shown_safely(result.stdout + result.stderr)
    assert_shown_safely(stand_in.run("log", "--jsonl").stdout)


def test_a_folder_that_is_not_utf_8_spoils_no_json(stand_in):
    folder = make_folder(stand_in, b"caf\xe9".decode(errors="surrogateescape"))
    job = stand_in.queue("add", "-m", "go", "--session", "new", cwd=folder)
    stand_in.run("tick")

    stand_in.wait_for_job(job, state="done")
    assert "caf\ufffd" in stand_in.run("show", job).stdout


def test_a_chat_command_keeps_its_text(stand_in, text):
    chat = Chat(stand_in, prompt("task"), reply(), cwd=make_folder(stand_in, text))

    assert_shown_safely(chat.type(f"/delay at +1h {'-- ' * text.startswith('--')}{text}"))

    assert [job["text"] for job in chat.jobs()] == [text]


def test_an_account_has_a_plain_name_and_any_folder(stand_in, text):
    folder = make_folder(stand_in, text)
    add = ("account", "add", "--agent", "claude", "--")

    assert "cannot name an account" in stand_in.run(*add, text, folder, status=2).stderr
    stand_in.run(*add, "other", folder)

    assert str(folder) in [each["folder"] for each in stand_in.json("account", "list")["accounts"]]


def test_hook_commands_and_the_status_line(stand_in, text):
    (stand_in.home / ".codex").mkdir()
    (stand_in.home / ".codex/auth.json").write_text("{}")
    move_in(stand_in, text, ["config", "codex.path", REKINDLE], ["install"], ["statusline", "on"])

    claude = json.loads((stand_in.config / "settings.json").read_bytes())
    codex = json.loads((stand_in.home / ".codex/hooks.json").read_bytes())
    entry = claude["hooks"]["Stop"][0]["hooks"][0]
    assert_calls_home(stand_in, [entry["command"], *entry["args"]], "hook")
    entry = codex["hooks"]["Stop"][0]["hooks"][0]
    assert_calls_home(stand_in, ["sh", "-c", entry["command"]], "hook")
    assert_calls_home(stand_in, ["sh", "-c", claude["statusLine"]["command"]], "tap")


def test_a_unit_file(stand_in, text):
    add_tool(stand_in, "systemctl", "echo 255")
    move_in(stand_in, text, ["config", "scheduler", "systemd"], ["preheat", "at", "+3h"])

    service = min(stand_in.home.glob(".config/systemd/user/*.service"))
    (line,) = re.findall("^ExecStart=(.*)", service.read_text(), re.MULTILINE)
    assert_calls_home(stand_in, split_as_systemd(line), "tick")


def test_a_crontab(stand_in, text):
    table = stand_in.home / "crontab"
    table.touch()
    add_tool(stand_in, "crontab", 'if [ "$1" = -l ]; then cat ~/crontab; else cat >~/crontab; fi')
    result = move_in(stand_in, text, ["config", "scheduler", "cron"], ["preheat", "at", "+3h"])

    if "\n" in text:
        assert "line break" in result.stdout + result.stderr and not table.read_text()
        return
    # As cron reads a line: a bare % ends the command.
    (line,) = table.read_text().split("\n")[:-1]
    command = re.sub(r"\\([\\%])|%.*", lambda found: found[1] or "", line.split(maxsplit=5)[5])
    assert_calls_home(stand_in, ["sh", "-c", command], "tick")


def test_the_command_that_a_terminal_is_opened_with(stand_in, text):
    assert stand_in.run("hold", "printf", "%s", text).stdout == text


def test_taking_over_opens_the_session_in_its_folder(stand_in, text):
    folder = make_folder(stand_in, text)
    session = Transcript(stand_in, prompt(text), reply(model=text), cwd=folder)
    job = stand_in.queue("add", "-m", text, "--session", session.id, "--at", "+2h")

    opened = stand_in.json("takeover", job)

    assert opened["cwd"] == str(folder)
    assert (text in opened["command"]) == bool(re.match(r"\w", text, re.ASCII))


def as_one_line(text):
    return CONTROL.sub("\ufffd", re.sub("[\n\t]+", " ", text))


def test_notifications_and_push(stand_in):
    desktop = Desktop(stand_in, capabilities="body body-markup")

    def shown():
        news = desktop.notifications()
        return [(title, ElementTree.fromstring(f"<p>{body}</p>").text) for title, body in news]

    def pushed(receiver):
        posts = [(post["headers"]["X-Title"], post["body"]) for post in receiver.posts]
        return [(str(make_header(decode_header(title))), body) for title, body in posts]

    def wait_until_told(text, news):
        title, body = as_one_line(text[:25]).strip(), as_one_line(text)
        wait_for(lambda: any(title in t and body in b for t, b in news()), describe=news)

    with closing(Receiver()) as receiver:
        stand_in.run("push", "ntfy", receiver.url, "--with-text")
        for text in TEXTS.values():
            folder = make_folder(stand_in, text)
            options = ("--session", "new", "--project", folder, "--at", "+1h")
            job = stand_in.queue("add", "-m", text[:25], *options)
            folder.rmdir()
            stand_in.run("retry", job)
            stand_in.run("tick")
            wait_until_told(text, shown)
            wait_until_told(text, lambda: pushed(receiver))


def test_completions_offer_only_the_id(stand_in, text):
    job = stand_in.queue("add", "-m", text, "--session", "new", "--at", "+2h")
    script = f""". {shlex.quote(str(ROOT / "data/completions/rekindle.bash"))}
        COMP_WORDS=(rekindle cancel "$2") COMP_CWORD=2; _rekindle "$1"; echo "${{COMPREPLY[@]}}" """

    def complete(word):
        command = ["bash", "-c", script, "bash", REKINDLE, word]
        return subprocess.check_output(command, env=stand_in.env, cwd=stand_in.project, text=True)

    assert complete(job[:2]) == f"{job}\n"
    assert complete(text) == "\n"
    offer = stand_in.run("complete", "cancel", job[:2]).stdout
    assert_shown_safely(offer)
    assert (offer.count("\t"), offer.count("\n")) == (1, 1)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("9:00 sun icon is wrong", "“9:00 sun” could be a day"), ("nine run it", "“nine” is not")],
)
def test_words_that_may_be_a_time_are_not_guessed_at(stand_in, typed, cause):
    chat = Chat(stand_in, prompt("task"), reply())

    answer = chat.type(f"/delay at {typed}")

    assert cause in answer and answer.endswith(typed[-6:])
    assert not chat.jobs()
