import stat
from concurrent.futures import ThreadPoolExecutor

import pytest


def spoil(world, how):
    path = world.data / "rekindle.db"
    contents = path.read_bytes()
    if how == "newer":
        world.sql("PRAGMA user_version = 999")
    elif how == "foreign":
        world.sql("PRAGMA application_id = 1")
    elif how == "rubbish":
        path.write_bytes(b"not a database" * 100)
    elif how == "truncated":
        path.write_bytes(contents[:5000])
    else:
        ((page,),) = world.sql("SELECT rootpage FROM sqlite_master WHERE name = 'log'")
        path.write_bytes(contents[: (page - 1) * 4096] + b"\xff" * 4096 + contents[page * 4096 :])
    return path.read_bytes()


@pytest.mark.parametrize("how", ["newer", "foreign", "rubbish", "truncated", "one bad page"])
def test_a_store_that_cannot_be_used_is_left_untouched(stand_in, how):
    stand_in.queue("add", "-m", "x", "--session", "new")
    before = spoil(stand_in, how)

    for command in ("add -m x --session new", "tick", "config legs 2"):
        message = stand_in.run(*command.split(), status=1).stderr
        assert ("newer" if how == "newer" else "damaged") in message
    stand_in.run("uninstall")

    assert (stand_in.data / "rekindle.db").read_bytes() == before


def test_many_processes_may_create_it_at_once(world):
    fresh = {"REKINDLE_HOME": str(world.home / "fresh")}

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda _: world.run("list", env=fresh), range(12)))

    assert len(world.json("account", env=fresh)["accounts"]) == 1


def test_only_the_owner_can_read_the_data(stand_in):
    stand_in.serve()
    stand_in.wait_for_job(stand_in.queue("add", "-m", "secret", "--session", "new"), state="done")

    modes = [
        stat.S_IMODE(path.stat().st_mode)
        for path in (stand_in.data, *stand_in.data.glob("[!r]*"), *stand_in.data.glob("rekindle*"))
    ]
    assert len(modes) > 5
    assert not any(mode & 0o077 for mode in modes)


def test_purge_deletes_only_what_is_rekindles(stand_in):
    stand_in.queue("add", "-m", "x", "--session", "new")
    (stand_in.data / "notes.txt").touch()

    stand_in.run("uninstall", "--purge")
    stand_in.run("tick")

    assert [path.name for path in stand_in.data.iterdir()] == ["notes.txt"]


def test_a_crontab_that_cannot_be_read_is_not_overwritten(stand_in):
    crontab = stand_in.home / "crontab"
    crontab.write_text(
        '#!/bin/sh\necho "$1" >>"$HOME/calls"\necho "permission denied" >&2\nexit 1\n'
    )
    crontab.chmod(0o755)
    stand_in.env["PATH"] = f"{stand_in.home}:{stand_in.env['PATH']}"
    stand_in.run("config", "scheduler", "cron")

    queued = stand_in.json("preheat", "+2h")

    assert "permission denied" in queued["forecast"][0]
    assert not queued["will_run"]
    assert set((stand_in.home / "calls").read_text().split()) == {"-l"}
    assert stand_in.log().count("alarm_failed") == 1


def test_doctor_gives_a_cure_for_each_failure(world):
    report = world.json("doctor", status=1)

    failed = [check for check in report["checks"] if check["verdict"] == "failed"]
    assert [check["name"] for check in failed] == ["program", "scheduler"]
    assert all(check["cure"] for check in report["checks"] if check["verdict"] != "ok")


def test_a_store_of_the_first_layout_opens_whole(stand_in):
    job = stand_in.queue("add", "-m", "kept", "--session", "new", "--at", "+3h", "--legs", "7")
    before = stand_in.job(job)
    stand_in.sql("DROP TABLE readings")
    stand_in.sql("DROP INDEX unpushed_log")
    stand_in.sql("ALTER TABLE log DROP COLUMN next_push")
    stand_in.sql("ALTER TABLE chats DROP COLUMN pausing_mode")
    for column in ("until", "hold", "uses_reserve", "asked_leg", "context_tokens"):
        stand_in.sql(f"ALTER TABLE jobs DROP COLUMN {column}")
    stand_in.sql("PRAGMA user_version = 1")

    assert stand_in.job(job) == before
    assert stand_in.json("edit", job, "--hold")["job"]["hold"] == "always"
