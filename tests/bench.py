"""Times Rekindle beside its baselines. Run it with ./dev bench [commands|sessions|serve|cron]..."""

import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from support.claude import Claude
from support.world import REKINDLE, ROOT, World, wait_for

Row = tuple[str, str, str]


def measure(world: World, *command: object) -> str:
    """The median time and the peak memory of a command."""
    report = world.runtime / "report"
    words = [str(word) for word in command]
    options = {"env": world.env, "cwd": world.project, "check": True, "capture_output": True}
    timing = ["hyperfine", "-N", "--warmup", "3", "--export-json", report, shlex.join(words)]
    subprocess.run(timing, **options)
    median = json.loads(report.read_text())["results"][0]["median"]
    subprocess.run(["time", "-o", report, "-f", "%M", *words], **options)
    return f"{median * 1000:.1f} ms, {int(report.read_text()) / 1024:.1f} MiB"


def commands(world: World) -> Iterator[Row]:
    world.run("config", "claude.path", REKINDLE)
    job = world.queue("add", "-m", "Run the suite and mend what fails. " * 10, "--session", "new")
    world.run("tick")
    columns = [row[1] for row in world.sql("PRAGMA table_info(jobs)")]
    copy = ", ".join("lower(hex(randomblob(4)))" if name == "id" else name for name in columns)
    for _ in range(999):
        world.sql(f"INSERT INTO jobs SELECT {copy} FROM jobs WHERE id = ?", job)
    world.run("preheat", "add", "mon-fri", "11:00")
    world.run("add", "-m", "later", "--at", "+1d")

    node = "node -e '': " + measure(world, "node", "-e", "")
    for command in ("status", "list", "plan", "tick", f"show {job}", "list --all"):
        yield f"{command}, 1,000 jobs in history", measure(world, REKINDLE, *command.split()), node


def sessions(world: World) -> Iterator[Row]:
    for count, megabytes in ((20, 20), (400, 1000)):
        shutil.rmtree(world.config)
        options = [
            f"--sessions={count}",
            f"--megabytes={megabytes}",
            f"--seed={random.getrandbits(20)}",
        ]
        script = ROOT / "tests/support/make_history.py"
        subprocess.run(
            [sys.executable, script, world.config, *options], check=True, capture_output=True
        )
        floor = measure(world, "find", world.config, "-name", "*.jsonl", "-exec", "cat", "{}", "+")
        yield (
            f"sessions, {count} in {megabytes} MB",
            measure(world, REKINDLE, "sessions"),
            f"reading every byte: {floor}",
        )


def time_resume(world: World, claude: Claude, wait: int) -> tuple[float, int]:
    """Seconds from the reset to the first request, and the requests made before it."""
    reset = claude.limit(wait)
    claude.say("task")
    stopped_at = time.time()
    claude.forget_quota()
    job = world.queue("resume", "--yes")
    wait_for(lambda: claude.requests(stopped_at), wait + 90)
    world.wait_for_job(job, state="done")
    times = [each["time"] for each in claude.requests(stopped_at)]
    return times[0] - reset, sum(each < reset for each in times)


def time_by_hand(claude: Claude) -> str:
    session = claude.say("task")
    delays = []
    for _ in range(5):
        start = time.time()
        claude.say("continue", session=session)
        delays.append(claude.requests(start)[0]["time"] - start)
    return f"claude -p --resume by hand: {statistics.median(delays):.2f} s"


def serve(world: World) -> Iterator[Row]:
    claude = Claude(world)
    world.serve(stdout=subprocess.DEVNULL)
    delays, early = zip(*(time_resume(world, claude, 8) for _ in range(5)))
    figure = f"{statistics.median(delays):.2f} s, at worst {max(delays):.2f} s"
    yield "reset to first request, serve", figure, time_by_hand(claude)
    yield "model requests while waiting", str(sum(early)), ""


def cron(world: World) -> Iterator[Row]:
    claude = Claude(world)
    spool = Path("/var/spool/cron/crontabs")
    spool.mkdir(mode=0o1730, exist_ok=True)
    # cron goes by this time, in seconds, and would miss a table written within the same one.
    os.utime(spool, (0, 0))
    world.start("cron", "-f")
    world.run("config", "scheduler", "cron")
    delay, _ = time_resume(world, claude, 90)
    yield "reset to first request, cron", f"{delay:.2f} s", time_by_hand(claude)


def main() -> None:
    benchmarks: list[Callable[[World], Iterator[Row]]] = [commands, sessions, serve, cron]
    print(f"{'What':40}{'Rekindle':28}Baseline")
    for benchmark in benchmarks:
        if sys.argv[1:] and benchmark.__name__ not in sys.argv:
            continue
        with tempfile.TemporaryDirectory(prefix="w") as folder:
            world = World(Path(folder))
            try:
                for what, figure, baseline in benchmark(world):
                    print(f"{what:40}{figure:28}{baseline}", flush=True)
            finally:
                world.close()


if __name__ == "__main__":
    main()
