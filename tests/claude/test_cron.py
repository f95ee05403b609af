"""Real cron, in the private namespaces of tests/sealed."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from support.claude import CLAUDE
from support.world import wait_for

OTHER_LINES = '# mine\nMAILTO=""\n\n17 3 1 1 * echo 100\\% >/dev/null\n'

pytestmark = pytest.mark.skipif(
    os.environ.get("SEALED") != "namespaces"
    or "4294967295" not in Path("/proc/self/uid_map").read_text(),
    reason="cron needs private namespaces and real root",
)


def crontab(*arguments, **options):
    return subprocess.run(["crontab", *arguments], capture_output=True, text=True, **options).stdout


@pytest.mark.long
def test_cron_resumes_a_session_with_no_process_alive_beforehand(world, claude, desktop):
    Path("/var/spool/cron/crontabs").mkdir(mode=0o1730, exist_ok=True)
    crontab("-", input=OTHER_LINES, check=True)

    # The CLI is only on the PATH of the user's shell, and the store's path needs quoting.
    folder = world.home / "tools"
    folder.mkdir()
    (folder / "claude").symlink_to(CLAUDE)
    world.data = world.home / 'it\'s 100% \\\\ "odd" $HOME é'
    world.env |= {"PATH": f"{folder}:{world.env['PATH']}", "REKINDLE_HOME": str(world.data)}
    world.run("config", "scheduler", "cron")

    reset = claude.limit(90)
    session = claude.say("task")
    stopped_at = time.time()
    assert "unless you start cron" in world.run("resume", "--yes").stdout
    world.start("cron", "-f")
    wait_for(lambda: "Will run at" in world.run("resume", "--yes").stdout)
    assert world.run("doctor", status=None).returncode == 0
    assert crontab("-l").startswith(OTHER_LINES)
    assert crontab("-l").count(" tick ") == 1

    world.run("uninstall")
    assert crontab("-l") == OTHER_LINES
    job = world.queue("resume", "--yes")
    for pid in world.processes("tick"):
        os.kill(pid, 9)

    wait_for(lambda: claude.requests(stopped_at), 200)
    world.wait_for_job(job, state="done")
    (request,) = claude.requests(stopped_at)
    assert (request["session"], request["status"]) == (session, 200)
    assert reset < request["time"] < reset + 30
    desktop.wait_for_notification("Finished")
    wait_for(lambda: crontab("-l") == OTHER_LINES and not world.processes("--home"))
