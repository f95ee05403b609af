"""Threads that are still open in the real terminal client, with and without the shared daemon."""

import os
import signal
import time

import pytest

from support.agent import CONTINUE, Tmux, call_tool
from support.codex import Terminal
from support.world import REKINDLE, epoch, wait_for

ROUTES = {"shared": [], "inbox": ["--no-daemon"]}


def queued(codex, session):
    return codex.ask("thread/queue/list", threadId=session)["data"]


@pytest.mark.parametrize("route", ROUTES)
def test_a_stopped_thread_goes_on_in_its_terminal_after_the_reset(world, codex, route):
    world.env["CODEX_API_KEY"] = "invented-key"
    terminal = Terminal(codex, *ROUTES[route], "--model", codex.other_model)
    reset = codex.limit(12, reply="Back at work.")
    terminal.paste("stopped task")
    terminal.wait_for_turns(2)
    stopped_at = time.time()
    world.serve()

    resume = world.json("resume", "--yes")
    message = world.queue("add", "-m", "/clear is only a word")

    assert resume["will_run"]
    assert "The session is open" in " ".join(resume["forecast"])
    for job in resume["job"]["id"], message:
        done = world.wait_for_job(job, 90, state="done")
        assert (done["route"], done["reply"]) == (route, "Back at work.")
        assert epoch(done["resets_at"]) == codex.mock()["window_end"]
    first, second = codex.requests(stopped_at)
    assert (first["time"] > reset, first["auth"]) == (True, "oauth")
    assert first["last_user_text"].startswith(CONTINUE)
    assert (second["last_user_text"], second["model"]) == (
        "/clear is only a word",
        codex.other_model,
    )
    terminal.wait_for_text("Back at work.")
    terminal.paste("and then the user")
    terminal.wait_for_turns(5)
    assert len(set(codex.turns(terminal.session))) == 1
    codex.assert_not_forked(terminal.session)


def test_in_the_daemon_a_run_can_be_cancelled_killed_and_taken_over(world, codex):
    terminal = Terminal(codex)
    terminal.paste(call_tool("exec_command", cmd="sleep 555", yield_time_ms=250))
    terminal.wait_for_turns(2)
    world.serve()

    def start():
        job = world.queue("add", "-m", codex.shell("sleep 987"))
        assert world.wait_for_job(job, activity="exec_command: sleep 987")["route"] == "shared"
        wait_for(lambda: world.processes("sleep", "987"))
        return job

    assert world.json("cancel", start())["job"]["state"] == "cancelled"
    assert not world.processes("sleep", "987")
    assert len(codex.events(terminal.session, "turn_aborted")) == 1

    job = start()
    second = Tmux(world, [REKINDLE, "takeover"])
    second.wait_for_text("first task")
    assert world.job(job)["reason_code"] == "taken_over"
    assert not world.processes("sleep", "987")
    second.paste("my own turn")
    terminal.wait_for_text("my own turn")
    terminal.wait_for_turns(3)

    job = start()
    os.kill(world.processes("work", "run")[0], signal.SIGKILL)
    world.wait_for_job(job, state="done")
    assert not world.processes("sleep", "987")
    assert [text[:9] for text in codex.prompts()[-2:]] == ["MOCK_TOOL", CONTINUE[:9]]
    assert world.processes("sleep", "555")
    codex.assert_not_forked(terminal.session)


def test_the_daemon_keeps_the_terms_of_a_job(world, codex):
    terminal = Terminal(codex)
    world.serve()

    narrower = world.json("add", "-m", "look only", "--permission-mode", "read-only")
    assert (narrower["will_run"], narrower["job"]["reason_code"]) == (False, "client_open")
    world.run("cancel", narrower["job"]["id"])

    job = world.queue("add", "-m", codex.shell("sleep 987"))
    wait_for(lambda: world.processes("sleep", "987"))
    terminal.tmux("send-keys", "Escape")
    world.wait_for_job(job, reason_code="went_on")

    codex.mock(credits=50, used_5h=0.9, climb=0.01, steps=1000, delay=0.5)
    job = world.queue("add", "-m", "long task")
    assert world.wait_for_job(job, reason_code="credits", legs_used=1)["route"] == "shared"
    assert codex.mock()["credits"] == 50


def test_cancel_withdraws_a_prompt_that_the_client_has_not_taken_up(world, codex):
    terminal = Terminal(codex, "--no-daemon")
    client = max(world.processes("--no-daemon"))
    os.kill(client, signal.SIGSTOP)
    world.serve()

    for kills_runner in (False, True):
        job = world.queue("add", "-m", "the message")
        wait_for(lambda: queued(codex, terminal.session))
        assert not world.processes("the message")
        assert "open already" in world.run("takeover", job, status=1).stderr
        if kills_runner:
            os.kill(world.processes("work", "run")[0], signal.SIGKILL)
            world.wait_for_job(job, reason_code="unconfirmed")

        assert "Press Esc" not in world.run("cancel", job).stdout
        assert queued(codex, terminal.session) == []

    os.kill(client, signal.SIGCONT)
    job = world.queue("add", "-m", codex.shell("sleep 987"))
    world.wait_for_job(job, activity="exec_command: sleep 987")
    assert "Press Esc" in world.run("cancel", job).stdout
    assert "the message" not in codex.prompts()


@pytest.mark.parametrize("cause", ["credits", "interrupt"])
def test_a_client_that_cannot_be_handed_the_prompt_is_closed_with_consent(world, codex, cause):
    terminal = Terminal(codex, "--no-daemon")
    codex.mock(credits=50 * (cause == "credits"), delay=30 * (cause == "interrupt"))
    if cause == "interrupt":
        terminal.paste("never mind")
        wait_for(lambda: "never mind" in codex.prompts())
        assert world.json("add", "-m", "x", "--at", "+1h")["job"]["route"] == "inbox"
        world.run("cancel", "--all")
        terminal.tmux("send-keys", "Escape")
        wait_for(lambda: codex.events(terminal.session, "turn_aborted"))
        codex.mock(delay=0)

    job = world.queue("add", "-m", "the message")
    world.run("tick")
    assert world.job(job)["reason_code"] == "consent"

    world.run("config", "close-idle-client", "yes")
    world.run("tick")

    terminal.wait_for_text("EXITED")
    assert (world.job(job)["state"], world.job(job)["route"]) == ("done", "headless")
    assert codex.prompts().count("the message") == 1
    codex.assert_not_forked(terminal.session)


def test_a_client_that_is_busy_or_has_a_command_running_is_never_closed(world, codex):
    terminal = Terminal(codex, "--no-daemon")
    world.run("config", "close-idle-client", "yes")
    codex.mock(credits=50)
    terminal.paste(codex.shell("sleep 987"))
    wait_for(lambda: world.processes("sleep", "987"))

    job = world.queue("add", "-m", "the message")
    world.run("tick")
    assert world.job(job)["reason_code"] == "client_busy"

    terminal.tmux("send-keys", "Escape")
    wait_for(lambda: codex.events(terminal.session, "turn_aborted"))
    world.run("tick")
    assert world.job(job)["reason_code"] == "client_open"
    assert world.processes("--no-daemon") and world.processes("sleep", "987")


def test_a_sandbox_that_the_user_narrows_after_the_last_turn_is_kept(world, codex):
    terminal = Terminal(codex, "--no-daemon")
    terminal.paste("/permissions")
    terminal.wait_for_text("4. Read Only")
    terminal.tmux("send-keys", "4")
    wait_for(
        lambda: world.json("sessions")["sessions"][0]["permission_mode"] == "read-only",
        describe=terminal.screen,
    )
    terminal.paste("/quit")
    terminal.wait_for_text("EXITED")

    world.queue("add", "-m", "the message")
    world.run("tick")

    assert [mode for _, mode in codex.turns(terminal.session)] == ["workspace-write", "read-only"]
