"""A disk that is full or read-only, and a store that is damaged."""

import os
import re
import shutil
import subprocess
from contextlib import suppress

import pytest

from support.chat import Chat
from support.transcripts import prompt, reply
from support.world import REKINDLE, wait_for

TEXT = "the night task"
CAUSES = {"full": "No space left", "read-only": "(?i)read-?only", "damaged": "is damaged"}


class Disk:
    """A small one under the data folder."""

    def __init__(self, world):
        self.folder = world.data
        self.store = self.folder / "rekindle.db"
        before = self.folder.rename(world.home / "before")
        self.folder.mkdir()
        self.mount("-t", "tmpfs", "-o", "size=4m,mode=700", "small")
        shutil.copytree(before, self.folder, dirs_exist_ok=True)

    def mount(self, *options):
        # The old options name an owner that a user's namespace does not have.
        subprocess.run(["mount", "--options-mode=ignore", *options, self.folder], check=True)

    def spoil(self, how):
        if how == "full":
            with suppress(OSError), open(self.folder / "filler", "wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(4096))
        elif how == "read-only":
            self.mount("-o", "remount,ro")
        else:
            self.backup = self.store.read_bytes()
            self.store.write_bytes(b"rubbish" * 1000)

    def mend(self, how):
        if how == "full":
            (self.folder / "filler").unlink()
        elif how == "read-only":
            self.mount("-o", "remount,rw")
        else:
            self.store.write_bytes(self.backup)


@pytest.fixture
def disk(world):
    if os.environ["SEALED"] != "namespaces":
        pytest.skip("needs a mount namespace")
    yield Disk(world)
    subprocess.run(["umount", "--lazy", world.data], check=True)


def tick_as_from_cron(world):
    environment = {name: world.env[name] for name in ("HOME", "PATH")}
    command = [REKINDLE, "tick", "--home", world.data]
    return subprocess.run(command, env=environment, capture_output=True, timeout=60).returncode


@pytest.mark.parametrize("how", CAUSES)
def test_a_tick_that_cannot_work_says_why_once(world, model, desktop, disk, how):
    job = world.queue("add", "-m", TEXT, "--session", "new")
    disk.spoil(how)

    assert [tick_as_from_cron(world) for _ in range(3)] == [1, 1, 1]

    ((_, body),) = desktop.notifications()
    assert body.startswith("Nothing can run") and str(world.data) in body
    assert re.search(CAUSES[how], body)
    assert not model.requests()
    disk.mend(how)
    world.run("tick")
    assert world.job(job)["state"] == "done"
    assert model.count(TEXT) == 1


@pytest.mark.parametrize("how", CAUSES)
def test_what_cannot_be_stored_is_refused_and_given_back(world, model, disk, how):
    chat = Chat(world, prompt("Split the parser"), reply())
    world.run("list")
    disk.spoil(how)

    assert re.search(CAUSES[how], world.run("add", "-m", TEXT, status=1).stderr)
    answer = chat.type(f"/delay at +2h {TEXT}")
    assert re.search(CAUSES[how], answer) and TEXT in answer
    assert chat.type("an ordinary prompt") is None

    disk.mend(how)
    assert not world.json("list", "--all")["jobs"]


def test_a_run_outlasts_a_disk_that_fills(world, model, desktop, disk):
    gate = model.pause_at_work()
    world.serve(stderr=subprocess.DEVNULL)
    job = world.queue("add", "-m", TEXT, "--session", "new")
    wait_for(model.requests)
    world.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    disk.spoil("full")

    gate.unlink()
    wait_for(lambda: not world.processes("work", "run"))
    desktop.wait_for_notification("No space left")
    disk.mend("full")

    world.wait_for_job(job, state="done")
    assert len(model.requests()) == 1
    desktop.wait_for_notification("Finished")
