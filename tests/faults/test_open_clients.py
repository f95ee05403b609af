"""Kills while a prompt goes to a session that is open in a real terminal client."""

import os
import signal

import pytest

from support import claude as claude_support
from support import codex as codex_support
from support.crash import WRITES, Crashes, Kill, find_run, read_states
from support.world import wait_for


class OpenCrashes(Crashes):
    """With step 0, the kill comes once the model has the prompt."""

    route = "inbox"

    def __init__(self, agent, session):
        self.agent, self.session = agent, session
        super().__init__(agent.world)

    def set_stage(self):
        self.n_leaps = 0
        self.agent.mock(delay=1)
        return self.session

    def list_agents(self):
        return list(filter(find_run, self.processes()))

    def count(self, text):
        return sum(text in prompt for prompt in self.agent.prompts())

    def watch(self):
        if self.blow.step == 0 and not self.has_struck and self.has_arrived():
            self.strike(*self.processes("work", "run"))
        super().watch()

    def has_arrived(self):
        return self.count(self.text) > 0

    def play(self, blow):
        has_struck = super().play(blow)
        assert self.find_job().route == self.route, blow
        self.agent.assert_not_forked(self.session)
        return has_struck


class HandOvers(OpenCrashes):
    """The first tick comes at once, and the others when the client has nothing left to do."""

    def pass_time(self):
        if self.n_leaps > 0:
            wait_for(self.is_client_idle)
        super().pass_time()
        self.n_leaps += 1
        job = self.find_job()
        if job.reason == "unconfirmed" and self.n_leaps > 3 and not self.has_arrived():
            self.world.run("cancel", job.id)

    def is_in_doubt(self, job):
        return job.state == "cancelled" and not self.has_arrived()


class ClaudeInbox(HandOvers):
    name = "Claude Code's inbox"

    def __init__(self, claude):
        self.terminal = claude_support.Terminal(claude)
        self.terminal.say("first task")
        super().__init__(claude, self.terminal.session)

    def is_client_idle(self):
        return self.terminal.status() == "idle"


class CodexQueue(HandOvers):
    name = "Codex's queue"

    def __init__(self, codex):
        super().__init__(codex, codex_support.Terminal(codex, "--no-daemon").session)

    def is_client_idle(self):
        is_queued = self.agent.ask("thread/queue/list", threadId=self.session)["data"]
        return not is_queued and not is_in_turn(self.agent, self.session)


class CodexDaemon(OpenCrashes):
    """A turn goes on until a living runner has seen it at work, so none can end unwatched."""

    name = "Codex's daemon"
    route = "shared"

    def __init__(self, codex):
        super().__init__(codex, codex_support.Terminal(codex).session)

    def set_stage(self):
        session = super().set_stage()
        self.agent.mock(delay=0.3, steps=10_000)
        self.seen_at_work = 0
        return session

    def count(self, text):
        """A prompt whose turn was stopped before its request goes with the "continue"."""
        items = [each["item"] for each in self.agent.events(self.session, "item_completed")]
        recorded = sum(item["type"] == "UserMessage" and text in str(item) for item in items)
        return max(super().count(text), recorded)

    def watch(self):
        super().watch()
        job = self.find_job()
        runners = self.processes("work", "run", job.run) if job and job.reason == "working" else []
        is_watched = any("S" in read_states(pid) for pid in runners) and self.list_agents()
        self.seen_at_work = self.seen_at_work + 1 if is_watched else 0
        if self.seen_at_work == 3:
            self.agent.mock(steps=0)

    def play(self, blow):
        has_struck = super().play(blow)
        assert not is_in_turn(self.agent, self.session), f"unwatched: {blow}"
        return has_struck


def is_in_turn(codex, session):
    started, *ended = (
        len(codex.events(session, kind))
        for kind in ("task_started", "task_complete", "turn_aborted")
    )
    return started > sum(ended)


@pytest.fixture
def crashes(request, tally):
    kind = request.param
    return tally(kind(request.getfixturevalue("claude" if kind is ClaudeInbox else "codex")))


@pytest.mark.parametrize(
    ("crashes", "victims"),
    [(ClaudeInbox, "all"), (CodexDaemon, "all"), (CodexDaemon, "agent")],
    indirect=["crashes"],
)
def test_a_kill_in_the_middle_of_the_turn(crashes, victims):
    assert crashes.play(Kill("runner", 0, victims, is_later=False))

    assert crashes.tally["delivered"] == 1
    crashes.check_ends()


@pytest.mark.slow
@pytest.mark.parametrize("victims", ["itself", "all"])
@pytest.mark.parametrize("crashes", [CodexQueue, CodexDaemon, ClaudeInbox], indirect=True)
def test_a_kill_at_each_write_of_the_runner(crashes, victims):
    crashes.play_in_turn(Kill("runner", 0, victims, WRITES, is_later=False))


def kill_caller(world):
    for pid in reversed(world.processes("exec", "--remote")):
        os.kill(pid, signal.SIGKILL)


def test_a_turn_that_cannot_be_stopped_is_told(world, codex):
    codex_support.Terminal(codex)
    world.serve()
    job = world.queue("add", "-m", codex.shell("sleep 987"))
    wait_for(lambda: world.processes("sleep", "987"))

    (codex.home / "app-server-control/app-server-control.sock").unlink()
    kill_caller(world)

    wait_for(lambda: "unstopped" in world.log(job))


def test_a_turn_is_stopped_while_its_prompt_waits_for_a_hook(world, codex):
    codex.add_hook("UserPromptSubmit", "! grep -q 'held up' || sleep 987")
    terminal = codex_support.Terminal(codex)
    world.serve()
    job = world.queue("add", "-m", "held up")
    wait_for(lambda: world.processes("sleep", "987"))

    kill_caller(world)

    assert world.wait_for_job(job, state="failed")["text"] == "held up"
    assert not is_in_turn(codex, terminal.session)
    assert "unstopped" not in world.log(job)


@pytest.mark.parametrize("is_runner_killed", [False, True])
def test_the_users_turn_is_left_alone_though_it_begins_with_our_text(
    world, codex, is_runner_killed
):
    terminal = codex_support.Terminal(codex)
    os.mkfifo(gate := world.runtime / "gate")
    slow = world.runtime / "slow-codex"
    slow.write_text(
        f'#!/bin/sh\ncase "$*" in *--remote*) cat {gate};; esac\nexec {codex.program} "$@"'
    )
    slow.chmod(0o700)
    world.run("config", "codex.path", slow)
    world.serve()
    job = world.queue("add", "-m", "MOCK_TOOL")
    wait_for(lambda: world.processes("cat", str(gate)))
    terminal.paste(codex.shell("sleep 987"))
    wait_for(lambda: world.processes("sleep", "987"))

    if is_runner_killed:
        os.kill(world.processes("work", "run")[0], signal.SIGKILL)
    else:
        gate.write_text("")

    wait_for(lambda: world.job(job)["state"] != "running")
    assert is_in_turn(codex, terminal.session)
    assert world.processes("sleep", "987")
