"""Times Rekindle beside its baselines. Run it with ./dev bench [NAME]...

The names are commands, hooks, history, threads, scale, serve, cron and window.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import bench_window
from support.agent import Agent
from support.claude import Claude
from support.codex import Codex
from support.transcripts import Transcript, limit, prompt
from support.world import REKINDLE, ROOT, World, wait_for

MEASURE_SECONDS = 2
LEAST_RUNS = 10
CCUSAGE = ROOT / ".cache/ccusage/node_modules/.bin/ccusage"

Row = tuple[str, object, str]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.1f} ms, {self.mebibytes:.1f} MiB"

    def beside(self, other: "Cost") -> str:
        speed, cpu = other.seconds / self.seconds, other.cpu_seconds / self.cpu_seconds
        memory = other.mebibytes / self.mebibytes
        return f"{speed:.1f}× as fast, 1/{cpu:.1f} of the CPU time, 1/{memory:.1f} of the memory"


def measure(
    world: World,
    *command: object,
    stdin: str = "",
    is_cold: bool = False,
    may_fail: bool = False,
    undo: str = "",
) -> Cost:
    """The median time and the peak memory of a command.

    Each run has an empty index if `is_cold`, and follows Rekindle's command `undo`.
    """

    def prepare() -> None:
        if undo:
            world.run(*undo.split(), status=None)
        for index in world.data.glob("index-*") if is_cold else ():
            index.unlink()

    report = world.runtime / "report"
    words = [str(word) for word in command]
    options = {
        "env": world.env,
        "cwd": world.project,
        "check": not may_fail,
        "capture_output": True,
    }
    (source := world.runtime / "input").write_text(stdin)
    times: list[float] = []
    cpu_times: list[float] = []
    deadline = time.perf_counter() + MEASURE_SECONDS
    while len(times) < LEAST_RUNS or time.perf_counter() < deadline:
        streams = [(os.POSIX_SPAWN_OPEN, 0, source, os.O_RDONLY, 0)]
        streams += [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        prepare()
        start = time.perf_counter()
        child = os.posix_spawnp(words[0], words, world.env, file_actions=streams)
        _, status, usage = os.wait4(child, 0)
        times.append(time.perf_counter() - start)
        cpu_times.append(usage.ru_utime + usage.ru_stime)
        assert status == 0 or may_fail, words
    prepare()
    subprocess.run(["time", "-o", report, "-f", "%M", *words], input=stdin.encode(), **options)
    mebibytes = int(report.read_text().split()[-1]) / 1024
    return Cost(statistics.median(times), statistics.median(cpu_times), mebibytes)


@contextmanager
def new_world() -> Iterator[World]:
    with tempfile.TemporaryDirectory(prefix="w") as folder, closing(World(Path(folder))) as world:
        yield world


def copy_job(world: World, job: str, count: int, **changes: str) -> None:
    """In the SQL of a change, n is the copy's number."""
    changes["id"] = "printf('%08x', (random() & 0xffff0000) + n)"
    columns = [row[1] for row in world.sql("PRAGMA table_info(jobs)")]
    copy = ", ".join(changes.get(name, name) for name in columns)
    numbers = "WITH numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)"
    world.sql(
        f"{numbers} INSERT OR IGNORE INTO jobs SELECT {copy} FROM jobs, numbers WHERE id = ?",
        count,
        job,
    )


def fill_history(world: World, count: int = 1000) -> tuple[str, str]:
    """With that many ended jobs. Returns the id of one, and that of one that waits."""
    job = world.queue("add", "-m", "Run the suite and mend what fails. " * 10, "--session", "new")
    world.run("tick")
    copy_job(world, job, count - 1)
    world.run("preheat", "add", "mon-fri", "11:00")
    return job, world.queue("add", "-m", "later", "--at", "+1d")


def make_month(world: World, sessions: int, megabytes: int) -> dict:
    """From a new seed each time. Returns the truth about it."""
    seed = random.getrandbits(20)
    options = [f"--seed={seed}", f"--sessions={sessions}", f"--megabytes={megabytes}"]
    script = ROOT / "tests/support/make_history.py"
    truth = json.loads(subprocess.check_output([sys.executable, script, world.config, *options]))
    os.sync()
    return truth | {"seed": seed}


def commands(world: World) -> Iterator[Row]:
    world.run("config", "claude.path", REKINDLE)
    job, waiting = fill_history(world)
    session = Transcript(world, prompt("task"), limit(int(time.time()) + 3600)).id
    node = measure(world, "node", "-e", "")
    yield "node -e ''", "", str(node)
    floor = measure(world, REKINDLE, "hook", "--home", world.runtime / "none")
    yield "starting up, with no store to open", floor, floor.beside(node)
    for command, undo in {
        **dict.fromkeys(("status", "status --json", "quota", "plan", "list", "list --all"), ""),
        **dict.fromkeys(("list --all --json", f"show {job}", "log", "log --jsonl", "tick"), ""),
        **dict.fromkeys(("preheat", "preheat export", "auto status", "config", "account"), ""),
        **dict.fromkeys(("lang", "push", "doctor", "help", "complete sh", f"move {waiting}"), ""),
        "config legs 4": "config legs 3",
        "preheat off": "preheat on",
        "auto off": "auto inherit",
        "install": "uninstall --agent claude",
        "uninstall --agent claude": "install",
        f"edit {waiting} --at +2d": f"edit {waiting} --at +3d",
        f"retry {waiting}": f"cancel {waiting}",
        f"cancel {waiting}": f"retry {waiting}",
        f"resume {session} --yes": "cancel --all",
        f"add -m x --at +1d --session {session}": "cancel --all",
    }.items():
        cost = measure(world, REKINDLE, *command.split(), may_fail=command == "doctor", undo=undo)
        yield re.sub(r"\b[0-9a-f]{8}\S*", "ID", command), cost, cost.beside(node)
    cost = measure(world, REKINDLE, "tap", "--account", "claude", stdin="{}")
    yield "tap, for the status line", cost, cost.beside(node)


def measure_size(tenths: int) -> dict[str, Cost]:
    with new_world() as world:
        world.run("config", "claude.path", REKINDLE)
        _, waiting = fill_history(world, 1000 * tenths)
        make_month(world, 400 * tenths, 1000 * tenths)
        costs = {}
        for command in "learn", "sessions":
            costs[f"{command}, empty index"] = measure(world, REKINDLE, command, is_cold=True)
            costs[f"{command}, built index"] = measure(world, REKINDLE, command)
        for command in "status", "list", "tick", "list --all", "list --all --json":
            costs[command] = measure(world, REKINDLE, *command.split())
        costs["config legs 4"] = measure(world, REKINDLE, "config", "legs", 4, undo="config legs 3")
        copy_job(
            world,
            waiting,
            1000 * tenths - 1,
            position="position + n",
            not_before="not_before + n * 60",
        )
        for command in "status", "tick":
            costs[f"{command}, as many jobs waiting"] = measure(world, REKINDLE, command)
        return costs


def scale(_: World) -> Iterator[Row]:
    """10 GB, 4,000 sessions and 10,000 jobs, beside a tenth of each."""
    small, large = measure_size(1), measure_size(10)
    for what, cost in large.items():
        time_, memory = cost.seconds / small[what].seconds, cost.mebibytes / small[what].mebibytes
        yield f"10×: {what}", cost, f"{time_:.1f}× the time and {memory:.1f}× the memory of a tenth"


def window(world: World) -> Iterator[Row]:
    for what, figure, baseline in bench_window.compare_start(world):
        yield f"window: {what}", figure, f"an empty one: {baseline}"


def hooks(world: World, agent: Agent) -> Iterator[Row]:
    """With the real CLI's own transcript, grown to 50 MB, and 1,000 jobs in history."""
    session = agent.say("task")
    (transcript,) = world.home.glob(f".{agent.name}/**/*{session}.jsonl")
    fill_history(world)
    head, *body = transcript.read_text().splitlines(keepends=True)
    transcript.write_text(head + "".join(body) * (50 * 10**6 // len("".join(body))))
    common = {"session_id": session, "transcript_path": str(transcript), "cwd": str(world.project)}

    def call(name: str, **fields: str) -> Cost:
        event = json.dumps({"hook_event_name": name, **common, **fields})
        arguments = ("--agent", agent.name, "--account", agent.name)
        return measure(world, REKINDLE, "hook", *arguments, stdin=event)

    node = f"node -e '': {measure(world, 'node', '-e', '')}"
    yield f"{agent.name}: hook, no gear", call("UserPromptSubmit", prompt="go on"), node
    world.run("auto", "on")
    yield f"{agent.name}: hook, gear on, a prompt", call("UserPromptSubmit", prompt="go on"), node
    yield (
        f"{agent.name}: hook, gear on, a step",
        call("PostToolUse", tool_response="x" * 2000),
        node,
    )

    yield f"{agent.name}: hook, gear on, a turn's end", call("Stop"), node

    start_cron(world)
    event, sigil = {"claude": ("UserPromptExpansion", "/"), "codex": ("UserPromptSubmit", "$")}[
        agent.name
    ]
    yield f"{agent.name}: hook that queues, cron", call(event, prompt=f"{sigil}delay at +9h go"), ""
    assert '"failed"' not in world.run("log", "--jsonl").stdout
    world.run("uninstall")


def history(world: World) -> Iterator[Row]:
    """On a month of 400 sessions in 1 GB, from a new seed each time."""
    truth = make_month(world, 400, 1000)
    seed = truth["seed"]
    sessions = world.json("sessions")["sessions"]
    assert len(sessions) == truth["sessions"], seed
    assert {each["id"] for each in sessions if each["limit"]} == set(truth["limited"]), seed

    rival = (CCUSAGE, "claude", "blocks", "--json", "--offline")
    blocks = json.loads(subprocess.check_output(rival, env=world.env))["blocks"]
    assert sum(each["entries"] for each in blocks) >= truth["turns"], seed
    baseline = measure(world, *rival)
    floor = measure(world, "find", world.config, "-name", "*.jsonl", "-exec", "cat", "{}", "+")
    yield "400 sessions in 1 GB", "", f"ccusage: {baseline}; reading every byte: {floor}"
    for command in "learn", "sessions":
        for is_cold, index in (True, "empty"), (False, "built"):
            cost = measure(world, REKINDLE, command, is_cold=is_cold)
            yield f"{command}, {index} index", cost, cost.beside(baseline)


def threads(world: World, codex: Codex) -> Iterator[Row]:
    """Copies of one real rollout of 20 steps, over a year of date folders."""
    codex.mock(steps=20)
    thread = codex.say("task")
    text = codex.rollout(thread).read_text()
    for number in range(399):
        day, copy = date(2026, 1, 1) + timedelta(number % 365), str(uuid.uuid4())
        path = codex.home / f"sessions/{day:%Y/%m/%d}/rollout-{day}T10-00-00-{copy}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace(thread, copy))
    floor = measure(world, "find", codex.home, "-name", "*.jsonl", "-exec", "cat", "{}", "+")
    yield (
        f"400 threads of Codex in {400 * len(text) // 10**6} MB",
        "",
        f"reading every byte: {floor}",
    )
    for command in "learn", "sessions":
        for is_cold, index in (True, "empty"), (False, "built"):
            yield (
                f"{command}, {index} index",
                measure(world, REKINDLE, command, is_cold=is_cold),
                "",
            )


def time_resume(world: World, agent: Agent, wait: int) -> tuple[float, int]:
    """Seconds from the reset to the first request, and the requests made before it."""
    reset = agent.limit(wait)
    agent.say("task")
    stopped_at = time.time()
    agent.forget_quota()
    job = world.queue("resume", "--yes")
    wait_for(lambda: agent.requests(stopped_at), wait + 90)
    world.wait_for_job(job, state="done")
    times = [each["time"] for each in agent.requests(stopped_at)]
    return times[0] - reset, sum(each < reset for each in times)


def time_by_hand(agent: Agent) -> str:
    session = agent.say("task")
    delays = []
    for _ in range(5):
        start = time.time()
        agent.say("continue", session=session)
        delays.append(agent.requests(start)[0]["time"] - start)
    return f"resuming it by hand: {statistics.median(delays):.2f} s"


def serve(world: World, agent: Agent) -> Iterator[Row]:
    world.serve(stdout=subprocess.DEVNULL)
    delays, early = zip(*(time_resume(world, agent, 8) for _ in range(5)))
    figure = f"{statistics.median(delays):.2f} s, at worst {max(delays):.2f} s"
    yield f"{agent.name}: reset to request, serve", figure, time_by_hand(agent)
    yield f"{agent.name}: requests while waiting", str(sum(early)), ""


def start_cron(world: World) -> None:
    spool = Path("/var/spool/cron/crontabs")
    spool.mkdir(mode=0o1730, exist_ok=True)
    # cron goes by this time, in seconds, and would miss a table written within the same one.
    os.utime(spool, (0, 0))
    world.start("cron", "-f")
    world.run("config", "scheduler", "cron")


def cron(world: World, agent: Agent) -> Iterator[Row]:
    start_cron(world)
    delay, _ = time_resume(world, agent, 90)
    yield f"{agent.name}: reset to request, cron", f"{delay:.2f} s", time_by_hand(agent)
    wait_for(lambda: not world.processes(str(REKINDLE)))
    alarms = subprocess.run(["crontab", "-l"], capture_output=True, text=True).stdout.count(
        "rekindle"
    )
    yield f"{agent.name}: with nothing left to do", f"no process, {alarms} alarms", ""
    world.run("uninstall")


def run(benchmark: Callable[..., Iterator[Row]], *set_ups: Callable[[World], Agent]) -> None:
    if sys.argv[1:] and benchmark.__name__ not in sys.argv:
        return
    with new_world() as world:
        for what, figure, baseline in benchmark(world, *(each(world) for each in set_ups)):
            print(f"{what:46}{figure!s:28}{baseline}", flush=True)


def main() -> None:
    print(f"{'What':46}{'Rekindle':28}Baseline")
    for benchmark in commands, history, scale, window:
        run(benchmark)
    run(threads, Codex.alone)
    for benchmark in hooks, serve, cron:
        for set_up in Claude, Codex.alone:
            run(benchmark, set_up)


if __name__ == "__main__":
    main()
