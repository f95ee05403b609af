"""Takes a job through its life with one kill, and then judges what is left."""

import itertools
import os
import re
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

from support.busy_week import use_scheduler, write_script
from support.desktop import Desktop
from support.model import Model
from support.world import FINAL_STATES, REKINDLE, World

COMMITS, WRITES, PAGES = range(3)
AGENT = "--permission-mode"
# Each process of a job's life, by an argument that only it has.
ROLES = {"add": "add", "tick": "tick", "look": "look", "runner": "run", "agent": AGENT}
ROLES |= {"announcer": "announce"}
WORDS = ROLES | {"pusher": "push"}
IN_DOUBT = "before it had saved the prompt"
TOLD = "Finished|Failed|The open session was handed"
LEAP = 100

SYSTEMCTL = """
case "$2 $3" in
"restart "*-wake.timer | "stop "*-wake.timer) ;;
restart*) cp "$HOME/.config/systemd/user/$3" "$HOME/loading" && mv "$HOME/loading" "$HOME/timer" ;;
stop*) rm -f "$HOME/timer" ;;
is-active*) [ -f "$HOME/timer" ] ;;
esac
"""


class Timer:
    """Stands for systemd: it starts a tick only when the timer that was loaded says so."""

    def __init__(self, world: World) -> None:
        self.world = world
        use_scheduler(world)
        write_script(world.runtime / "systemd/systemctl", SYSTEMCTL)
        self.tick: subprocess.Popen | None = None
        self.seen, self.leapt = None, 0

    def calendar(self) -> str | None:
        with suppress(FileNotFoundError):
            return re.search("OnCalendar=(.*)", (self.world.home / "timer").read_text())[1]

    def time(self) -> float:
        """When it next starts a tick: 0 for within a minute, and infinity for never."""
        calendar = self.calendar()
        if calendar == "minutely" or (self.tick and self.tick.poll()):
            return 0
        if calendar is None:
            return float("inf")
        at = datetime.strptime(calendar, "%Y-%m-%d %H:%M:%S UTC").replace(tzinfo=timezone.utc)
        return at.timestamp() - (self.leapt if calendar == self.seen else 0)

    def leap(self, seconds: int, watch: Callable[[], None]) -> None:
        if self.calendar() != self.seen:
            self.seen, self.leapt = self.calendar(), 0
        self.leapt += seconds
        is_due = self.time() <= time.time()
        # A process may be stopped just now with the store locked, until `watch` has struck.
        with ThreadPoolExecutor() as pool:
            ageing = pool.submit(self.world.age, seconds)
            while wait([ageing], 0.2).not_done:
                watch()
        ageing.result()
        if is_due and (self.tick is None or self.tick.poll() is not None):
            self.tick = self.world.start(REKINDLE, "tick")


@dataclass
class Kill:
    role: str  # The process whose steps are counted.
    step: int
    victims: str = "itself"  # Or the "runner", the "agent", "both", or "all" as in a power cut.
    grain: int = COMMITS
    delay: int = 0  # in microseconds after the step
    is_later: bool = True  # The job is for a time, and not for now.
    is_new: bool = False  # So is its session.
    records_late: bool = False


class Job(NamedTuple):
    id: str = ""
    state: str = "done"
    reason: str = ""
    detail: str = ""
    route: str = ""
    not_before: int = 0
    run: str | None = None


def read_states(pid: int) -> set[str]:
    """Of its threads: S for asleep, T for stopped."""
    with suppress(OSError):
        stats = Path(f"/proc/{pid}/task").glob("*/stat")
        return {stat.read_text().rpartition(") ")[2][0] for stat in stats}
    return set()


def read_variable(pid: int, name: str) -> str | None:
    with suppress(OSError):
        environment = Path(f"/proc/{pid}/environ").read_text()
        return next(iter(re.findall(f"{name}=([^\0]*)", environment)), None)


def find_run(pid: int) -> str | None:
    return read_variable(pid, "REKINDLE_RUN")


def kill(pids: list[int], number: int = signal.SIGKILL) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def kill_together(pids: list[int]) -> None:
    """So that none has time to notice another's death."""
    kill(pids, signal.SIGSTOP)
    kill(pids)


class Crashes(ABC):
    """What was started before this, such as a terminal, is the user's and is never killed."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.desktop = Desktop(world)
        self.timer = Timer(world)
        self.plan = world.runtime / "plan"
        world.preload("freeze-probe", FREEZE_PLAN=str(self.plan))
        self.texts: dict[str, Kill] = {}
        self.tally = Counter()

    @abstractmethod
    def set_stage(self) -> str:
        """For the next life. Returns its session."""

    @abstractmethod
    def list_agents(self) -> list[int]: ...

    @abstractmethod
    def count(self, text: str) -> int:
        """How often the model got this."""

    def play(self, blow: Kill) -> bool:
        """Returns whether the life had that step, and so the kill."""
        self.text = f"task {len(self.texts)} of the night"
        self.texts[self.text] = self.blow = blow
        self.has_struck = False
        session = self.set_stage()
        self.plan.with_suffix(".pid").write_text("")
        self.plan.with_suffix(".steps").write_text("")
        self.plan.write_text(f"{WORDS[blow.role]} {blow.step} {blow.grain} {blow.delay}")

        time_options = ["--at", "+3min"] * blow.is_later
        command = [REKINDLE, "add", "-m", self.text, "--session", session, *time_options]
        adding = self.world.start(*command, stdout=subprocess.DEVNULL)
        self._wait_for_rest()
        assert adding.wait() in (0, -signal.SIGKILL), blow
        self._live_on()
        self._judge(was_promised=adding.returncode == 0)
        return self.has_struck

    def play_in_turn(self, blow: Kill) -> None:
        for step in itertools.count(1):
            if not self.play(replace(blow, step=step)):
                break
        assert step > 3, "the probe counted no steps"
        self.check_ends()

    def count_steps(self) -> int:
        return self.plan.with_suffix(".steps").stat().st_size

    def check_ends(self) -> None:
        """The end of every job was told, and no prompt came again in a later life."""
        told = {title for title, body in self.desktop.notifications() if re.match(TOLD, body)}
        for (text,) in self.world.sql("SELECT text FROM jobs"):
            assert any(text in title for title in told), f"nobody was told: {self.texts[text]}"
            assert self.count(text) <= 1, f"delivered twice: {self.texts[text]}"

    def watch(self) -> None:
        """Called over and over while anything of Rekindle's is at work."""
        pid = int(self.plan.with_suffix(".pid").read_text() or 0)
        if not self.has_struck and "T" in read_states(pid):
            self.strike(pid)

    def strike(self, pid: int) -> None:
        victims = self.blow.victims
        pids = self.processes() if victims == "all" else [pid] * (victims == "itself")
        pids += self.processes("work", "run") if victims in ("runner", "both") else []
        pids += self.list_agents() if victims in ("agent", "both") else []
        kill_together(pids)
        kill([pid], signal.SIGCONT)
        self.has_struck = True

    def pass_time(self) -> None:
        self.timer.leap(LEAP, self.watch)
        self._wait_for_rest()

    def is_in_doubt(self, job: Job) -> bool:
        return job.state == "failed" and IN_DOUBT in job.detail

    def processes(self, *words: str) -> list[int]:
        return [pid for pid in self.world.processes(*words) if read_variable(pid, "FREEZE_PLAN")]

    def find_job(self) -> Job | None:
        query = f"SELECT {', '.join(Job._fields)} FROM jobs WHERE text = ?"
        return next(map(Job._make, self.world.sql(query, self.text)), None)

    def _is_at_rest(self) -> bool:
        """Nothing is left but what dead runs have orphaned, and ticks that wait for a time."""
        busy = [pid for pid in self.processes() if not find_run(pid)]
        waiting = self.processes("tick") if busy else []
        return all(pid in waiting and read_states(pid) == {"S"} for pid in busy)

    def _wait_for_rest(self) -> None:
        deadline, calm = time.monotonic() + 120, 0
        while calm < 2:
            assert time.monotonic() < deadline, f"no rest: {self.blow}"
            time.sleep(0.02)
            self.watch()
            calm = calm + 1 if self._is_at_rest() else 0

    def _find_orphans(self) -> set[str]:
        """The marks of processes that belong to no run of the job's."""
        before = self.find_job() or Job()
        marks = set(map(find_run, self.processes()))
        return marks - {None, before.run, (self.find_job() or before).run}

    def _live_on(self) -> None:
        """Lets time pass, with no help from the user, until nothing more will happen."""
        # A tick that waits for an agent's record looks as if it were at rest, and leaps are quick.
        deadline, n_leaps = time.monotonic() + 60, itertools.count()
        while next(n_leaps) < 60 or time.monotonic() < deadline:
            job = self.find_job() or Job()
            if orphans := self._find_orphans():
                # A look marks its CLI too, and a tick may just have woken and begun one.
                self._wait_for_rest()
                assert not orphans & self._find_orphans(), f"unwatched: {self.blow}"
            if job.state in FINAL_STATES and self.timer.calendar() is None and not self.processes():
                return
            if job.state not in FINAL_STATES and not self.processes():
                is_armed = self.timer.time() <= max(job.not_before, time.time())
                # A tick that was waiting may have done the work since the job was read.
                assert is_armed or self.find_job() != job, f"no alarm: {self.blow} {job}"
            self.pass_time()
        raise AssertionError(f"no end: {self.blow} {job} {self.timer.calendar()}")

    def _judge(self, was_promised: bool) -> None:
        job, count = self.find_job(), self.count(self.text)
        assert self.world.sql("PRAGMA integrity_check") == [("ok",)], self.blow
        assert count <= 1, f"delivered twice: {self.blow}"
        if job is None:
            assert not was_promised and count == 0, f"lost: {self.blow}"
            outcome = "never queued"
        elif job.state == "done":
            assert count == 1, f"lost: {self.blow}"
            outcome = "delivered"
        else:
            assert self.is_in_doubt(job), f"{job}: {self.blow}"
            outcome = "in doubt, had arrived" if count else "in doubt, had not arrived"
        assert self.has_struck or outcome == "delivered", self.blow
        self.tally[outcome] += self.has_struck


class StandInCrashes(Crashes):
    name = "stand-in"

    def __init__(self, world: World) -> None:
        self.model = Model(world)
        super().__init__(world)

    def set_stage(self) -> str:
        late = self.model.stage / "records-late"
        late.touch() if self.blow.records_late else late.unlink(missing_ok=True)
        return "new" if self.blow.is_new else self.model.new_session().id

    def list_agents(self) -> list[int]:
        return self.processes(AGENT)

    def count(self, text: str) -> int:
        return self.model.count(text)
