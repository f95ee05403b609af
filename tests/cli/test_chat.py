"""Chat commands and gears, through the hook and the command line."""

import json
import os
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.busy_week import DAY, HOUR, set_quota, use_agent, use_scheduler, write_script
from support.chat import Chat, Service
from support.transcripts import limit, prompt, reply, stamp
from support.world import epoch, wait_for


@pytest.fixture
def service(world):
    use_agent(world)
    service = Service(world)
    yield service
    service.shutdown()


@pytest.fixture
def chat(world, service):
    return Chat(world, prompt("Split the parser"), reply())


def stop(chat, ago=0, reset=None):
    at = time.time() - ago
    reset = reset or int(at) + HOUR
    chat.append(prompt("Now the lexer", timestamp=stamp(at)), limit(reset, timestamp=stamp(at)))
    os.utime(chat.path, (at, at))
    return chat


def sweep(world):
    world.sql("UPDATE notes SET value = value - 301 WHERE key = 'swept-at'")
    world.run("tick")


def use(world, five_hours, week=10):
    now = int(time.time())
    set_quota(world.config, (five_hours, now + HOUR), (week, now + DAY))
    world.run("quota", "--refresh")
    return now


def arm(world, chat, ago=5):
    """As a terminal client that waits for the reset by itself."""
    client = world.start("sleep", "100")
    entry = {"pid": client.pid, "sessionId": chat.id, "status": "idle", "entrypoint": "cli"}
    (world.config / "sessions").mkdir(exist_ok=True)
    (world.config / f"sessions/{client.pid}.json").write_text(json.dumps(entry | {"startedAt": 1}))
    notice = "Usage limit reached, continuing automatically"
    at = stamp(time.time() - ago)
    chat.append({"type": "system", "subtype": "informational", "content": notice, "timestamp": at})


def near_the_wall(world, chat, mode="default"):
    world.run("auto", "on")
    use(world, 98)
    chat.append(prompt("A big task", mode), reply(stop="tool_use"))


def audit(world):
    return [json.loads(line) for line in world.run("log", "--jsonl").stdout.splitlines()]


def test_a_message_is_queued_listed_edited_and_cancelled(world, chat):
    text = 'Run "the suite"\n  and $(say) so'

    answer = chat.type(f'/delay at "tomorrow 9:00" {text}', mode="plan")

    (job,) = chat.jobs()
    assert (job["text"], job["permission_mode"], job["cwd"]) == (text, "plan", chat.cwd)
    assert answer.startswith(job["id"]) and "09:00" in answer and "Will not run unless" in answer
    assert job["id"] in chat.type("/delay list")
    chat.type(f"/delay edit {job['id']} list the open bugs")
    assert chat.jobs()[0] | {"text": text} == job | {"reason": chat.jobs()[0]["reason"]}
    assert chat.jobs()[0]["text"] == "list the open bugs"
    assert "Cancelled" in chat.type(f"/delay cancel {job['id']}")
    assert chat.type("/delay list") == "Nothing is queued."


def test_a_message_takes_the_options_of_the_command_line(world, chat):
    chat.type("/delay at +2h --until +5h --hold --use-reserve go on")

    (job,) = chat.jobs()
    assert (job["text"], job["hold"], job["use_reserve"]) == ("go on", "always", True)
    assert epoch(job["until"]) - epoch(job["next_at"]) == 3 * HOUR

    chat.type(f"/delay edit {job['id']} --no-until --no-hold")
    (job,) = chat.jobs()
    assert (job["text"], job["hold"], job["until"]) == ("go on", "never", None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--until soon", "“soon” is not a time"),
        ("at +2h --until +1h", "must be later"),
        ("at +2h --next-window", "only one of"),
        ("--legs many", "whole number"),
        ("--untill 8:00", "--untill is not an option"),
        ("--allow-paid", "not an option in the chat"),
        ("--permission-mode bypassPermissions", "not an option in the chat"),
    ],
)
def test_a_bad_option_queues_nothing_and_gives_the_text_back(chat, options, cause):
    answer = chat.type(f"/delay {options} go on")

    assert cause in answer and answer.endswith("go on")
    assert chat.jobs() == []


def test_a_mistyped_option_does_not_take_the_place_of_a_jobs_text(chat):
    chat.type("/delay at +2h go on")
    (job,) = chat.jobs()

    assert "--untill is not an option" in chat.type(f"/delay edit {job['id']} --untill 9:00")
    assert chat.jobs() == [job]


def test_ordinary_prompts_and_our_own_go_to_the_model(world, chat):
    for text in ("delay the retry by 5 s", "/review it", "$delay is unset", "什么是开启自动档"):
        assert chat.type(text) is None
    assert chat.type("开启自动档", env={"REKINDLE_RUN": "a run"}) is None

    job = world.queue("add", "-m", "自动档状态", "--at", "+1h")
    assert chat.type("自动档状态")
    world.sql("UPDATE jobs SET sent_text = text WHERE id = ?", job)
    assert chat.type("自动档状态") is None


@pytest.mark.parametrize("trouble", ["time", "damaged", "locked", "purged"])
def test_a_hook_fails_open_and_gives_a_message_back(world, chat, trouble):
    chat.type("/rekindle on")
    with closing(sqlite3.connect(world.data / "rekindle.db")) as store:
        if trouble == "locked":
            store.execute("BEGIN IMMEDIATE")
        else:
            store.close()
        if trouble == "damaged":
            (world.data / "rekindle.db").write_bytes(b"rubbish" * 1000)
        if trouble == "purged":
            world.run("uninstall", "--purge")

        assert chat.type("an ordinary prompt") is None
        assert not chat.step() and not chat.hook("Stop")
        answer = chat.type(f"/delay at {'25:00' if trouble == 'time' else '+1h'} my\nwords")

    assert answer.startswith("Nothing was queued.") and answer.endswith("\nmy\nwords")
    assert world.data.exists() == (trouble != "purged")


@pytest.mark.parametrize("text", [b"", b"\xff{", b"[]", b'{"prompt": 5, "session_id": {}}'])
@pytest.mark.parametrize("arguments", [[], ["--agent", "nonesuch"], ["--what", "--home"]])
def test_bad_input_never_blocks_the_chat(world, text, arguments):
    assert world.run("hook", *arguments, input=text).stdout == ""


def test_a_gear_needs_the_network_and_tries_five_times(world, chat, service):
    service.refusals = 5
    assert "stays as it was" in chat.type("/rekindle on project")
    assert service.requests == 5
    assert "resume is off" in (card := chat.type("/rekindle status"))
    assert "did not answer" in card and "Failures: 1" in card

    service.refusals += 2
    assert "is on for ~/project" in chat.type("开启自动档：项目")
    assert "Task: not set · Session: not set · Project: on · All: not set" in chat.type(
        "自动档状态"
    )
    assert list(world.project.iterdir()) == []


def test_the_hook_queues_one_resume_for_a_limit(world, chat):
    chat.type("/rekindle on session")
    reset = int(time.time()) + HOUR

    # The hook hears of the limit before the transcript does.
    for _ in range(2):
        chat.hook("StopFailure", error="rate_limit")
    stop(chat, reset=reset)

    (job,) = wait_for(chat.jobs)
    wait_for(lambda: not world.processes("relay"))
    assert [each["origin"] for each in chat.jobs()] == ["limit"]
    assert [each["text"] for each in audit(world) if each["outcome"] == "relayed"] == [
        "Now the lexer"
    ]
    assert "Now the lexer" in chat.type("/rekindle log")

    world.run("cancel", job["id"])
    world.sql("UPDATE jobs SET finished_at = finished_at - 60")
    stop(chat, reset=reset)
    sweep(world)
    assert not chat.jobs()


def test_without_hooks_a_sweep_finds_it_and_leaves_the_abandoned(world, chat):
    old, recent = stop(Chat(world), ago=2 * DAY), stop(Chat(world), ago=600)
    excepted = Chat(world, prompt("task"))
    world.run("auto", "off", "--session", excepted.id)

    (card,) = world.json("auto", "on", "--scope", "all")["auto"]
    assert (card["on"], card["gear"], card["relays"]) == (True, "all", 1)
    stop(chat), stop(excepted)
    sweep(world)

    assert [len(each.jobs()) for each in (old, recent, chat, excepted)] == [0, 1, 1, 0]
    world.run("auto", "off")
    assert world.json("list")["jobs"] == []


def test_a_job_that_has_used_its_legs_does_not_come_back(world, chat):
    job = world.queue("resume", stop(chat, ago=60).id)
    world.sql("UPDATE jobs SET legs_used = legs")
    world.run("tick")
    assert world.job(job)["reason_code"] == "legs_spent"

    world.run("auto", "on")

    assert not chat.jobs()


@pytest.mark.parametrize("ending", ["finished", "interrupted", "limit"])
def test_a_task_gear_lasts_for_one_task(world, chat, ending):
    assert "on for one task" in chat.type("/rekindle on")
    chat.type("the task")
    assert "on for one task" in chat.type("/rekindle status")

    if ending == "finished":
        chat.hook("Stop")
    elif ending == "interrupted":
        chat.type("another task")
    else:
        stop(chat)
        sweep(world)

    assert "resume is off" in chat.type("/rekindle status")
    assert len(chat.jobs()) == (ending == "limit")


def test_below_three_percent_each_session_is_asked_once_and_resumed(world, chat):
    other, unasked = (Chat(world, prompt("task"), reply()) for _ in range(2))
    use(world, 97.1)
    assert not chat.step()
    world.run("auto", "on")
    use(world, 97.0)
    assert not chat.step()

    now = use(world, 97.1, week=98)
    with ThreadPoolExecutor() as pool:
        asked = list(pool.map(Chat.step, [chat, chat, chat, other, other, other]))
        assert (sum(asked[:3]), sum(asked[3:])) == (1, 1)
        list(pool.map(lambda each: each.hook("Stop"), [chat, other, unasked]))
    chat.append(reply("I have stopped at step 3."))
    world.run("tick")

    assert not unasked.jobs()
    for each in (chat, other):
        (job,) = each.jobs()
        assert (job["origin"], epoch(job["next_at"])) == ("pause", now + DAY + 1)

    chat.type("go on regardless")
    chat.append(prompt("go on regardless"), reply())
    assert not chat.step() and not chat.hook("Stop")
    world.run("tick")
    assert (len(chat.jobs()), len(other.jobs())) == (0, 1)


@pytest.mark.parametrize("twist", ["typing", "cd", "locked", "message"])
def test_a_paused_task_is_resumed_whatever_comes_between(world, chat, twist):
    near_the_wall(world, chat)
    assert chat.step()

    if twist == "typing":
        chat.type("also use tabs")
    chat.append(reply("Stopped at step 3.", timestamp=stamp(time.time() - 90)))
    with closing(sqlite3.connect(world.data / "rekindle.db")) as store:
        if twist == "locked":
            store.execute("BEGIN IMMEDIATE")
        chat.hook("Stop", cwd="/" if twist == "cd" else chat.cwd)
    if twist == "message":
        chat.type("/delay at +10min write the docs")
        world.sql("UPDATE jobs SET not_before = not_before - 700 WHERE kind = 'message'")
    sweep(world)

    resume, *messages = chat.jobs()
    assert (resume["origin"], resume["state"]) == ("pause", "waiting")
    assert [each["reason_code"] for each in messages] == ["behind"] * (twist == "message")


def test_a_pause_that_the_user_interrupts_is_not_resumed(world, chat):
    near_the_wall(world, chat)
    assert chat.step()

    chat.append(prompt("[Request interrupted by user]", timestamp=stamp(time.time() - 90)))
    sweep(world)

    assert not chat.jobs()


def test_a_watched_session_is_not_asked_to_pause(world, chat):
    near_the_wall(world, chat)
    world.run("resume", chat.id, "--watch")

    assert not chat.step()


def test_a_task_gear_outlasts_what_is_typed_during_its_task(world, chat):
    chat.type("/rekindle on")
    chat.type("the task")
    chat.append(prompt("the task"), reply(stop="tool_use"))

    chat.type("also use tabs")
    chat.append(limit(int(time.time()) + HOUR))
    sweep(world)

    assert len(chat.jobs()) == 1


@pytest.mark.parametrize("cause", ["pause", "missed pause", "command"])
def test_a_relay_keeps_to_a_mode_that_the_chat_has_narrowed(world, chat, cause):
    near_the_wall(world, chat, "acceptEdits")

    if cause == "pause":
        assert chat.step()
        chat.hook("Stop", permission_mode="plan")
    elif cause == "missed pause":
        assert chat.hook("PostToolUse", permission_mode="acceptEdits")
        chat.hook("PostToolUse", permission_mode="plan")
        chat.append(reply("Stopped at step 3.", timestamp=stamp(time.time() - 90)))
        sweep(world)
    else:
        chat.append(limit(int(time.time()) + HOUR))
        arm(world, chat)
        chat.type("/delay list", mode="plan")

    assert [job["permission_mode"] for job in chat.jobs()] == ["plan"]


@pytest.mark.parametrize("command", ["/rekindle inherit session", "/delay at 25:00 go"])
def test_a_command_that_ends_the_clients_wait_names_the_resume(world, chat, command):
    arm(world, stop(chat, ago=5))

    answer = chat.type(command)

    (job,) = chat.jobs()
    assert f"/delay cancel {job['id']}" in answer


@pytest.mark.parametrize(("ago", "reason"), [(5, "client_open"), (-60, "auto_continue")])
def test_a_command_that_was_typed_during_the_turn_leaves_the_wait(world, chat, ago, reason):
    arm(world, stop(chat, ago=5), ago)

    chat.type("/delay list")

    assert [job["reason_code"] for job in chat.jobs()] == [reason]


def test_a_resume_that_is_cancelled_does_not_come_back_with_the_next_command(world, chat):
    arm(world, stop(chat, ago=5))
    chat.type("/delay list")

    chat.type(f"/delay cancel {chat.jobs()[0]['id']}")

    assert chat.type("/delay list") == "Nothing is queued."


@pytest.mark.parametrize("ending", ["limit", "command", "cut off"])
def test_a_pause_that_never_came_does_not_resume_a_later_task(world, chat, ending):
    near_the_wall(world, chat)
    assert chat.step()

    if ending == "limit":
        chat.append(limit(int(time.time()) + HOUR))
        sweep(world)
        world.run("cancel", "--all")
    elif ending == "command":
        chat.append(prompt("[Request interrupted by user]"))
        chat.hook("UserPromptSubmit", prompt="/review")
    else:
        world.sql("UPDATE chats SET paused_for = ?", int(time.time()) - HOUR)
        chat.type("a new task")
    chat.append(prompt("a new task"), reply())
    chat.hook("Stop")

    assert not chat.jobs()


def test_a_task_gear_covers_the_tasks_background_work(world, chat):
    chat.type("/rekindle on")
    chat.type("the task")
    chat.append(prompt("the task"), reply("A sub-agent is on it."))

    chat.hook("Stop", background_tasks=[{"type": "subagent", "status": "running"}])
    chat.type("<task-notification>\n<task-id>a1</task-id>")
    chat.append(limit(int(time.time()) + HOUR))
    sweep(world)

    assert len(chat.jobs()) == 1


def test_switching_on_at_the_limit_resumes_also_after_an_off(world, chat):
    stop(chat, ago=30)
    chat.type("/rekindle on session")
    chat.type("/rekindle off session")
    assert not chat.jobs()

    answer = chat.type("/rekindle on")

    (job,) = chat.jobs()
    assert answer.startswith(f"The stopped task will be resumed.\n{job['id']}")


def test_lifting_an_off_leaves_the_abandoned(world, chat):
    world.run("auto", "on", "--scope", "all")
    world.run("auto", "off")
    world.sql("UPDATE gears SET since = since - ?", 25 * DAY)
    old, recent = stop(Chat(world), ago=3 * DAY), stop(chat, ago=600)

    world.run("auto", "inherit")

    assert (len(old.jobs()), len(recent.jobs())) == (0, 1)


def test_a_folder_gets_twenty_automatic_resumes_at_most(world, desktop, chat):
    for _ in range(22):
        stop(Chat(world))

    (card,) = world.json("auto", "on")["auto"]
    sweep(world)

    assert (len(world.json("list")["jobs"]), card["failures"]) == (20, 2)
    (_, body) = desktop.wait_for_notification("too many automatic resumes")
    assert str(world.project) in body and world.log().count("crowded") == 1


def test_accounts_that_share_their_settings_keep_their_own_work(world, chat):
    work = world.home / ".claude-work"
    shutil.copytree(world.config, work)
    (settings := world.config / "settings.json").write_text("{}\n")
    (work / "settings.json").symlink_to(settings)
    world.run("account", "add", "work", work, "--agent", "claude")
    world.run("install")
    written = settings.stat().st_mtime_ns
    world.run("install")
    assert settings.stat().st_mtime_ns == written

    for folder in (world.config, work):
        path = folder / chat.path.relative_to(world.config)
        chat.type("/delay at +1h go", transcript_path=str(path))

    assert [job["account"] for job in chat.jobs()] == ["claude", "work"]


def test_a_stored_message_is_not_handed_back_when_the_alarm_fails(world, chat):
    use_scheduler(world)
    use(world, 10)
    called, locked = world.home / "called", world.home / "locked"
    slow = f"touch {called}; until test -e {locked}; do sleep 0.05; done"
    # The alarm gets its time only after the job is stored.
    has_time = "grep -qs UTC ~/.config/systemd/user/*.timer"
    write_script(world.runtime / "systemd/systemctl", f"{has_time} || exit 0; {slow}")

    with (
        ThreadPoolExecutor() as pool,
        closing(sqlite3.connect(world.data / "rekindle.db")) as store,
    ):
        answer = pool.submit(chat.type, "/delay at +1h deploy")
        wait_for(called.exists)
        store.execute("BEGIN IMMEDIATE")
        locked.touch()
        answer = answer.result()

    assert answer.startswith(f"Job {chat.jobs()[0]['id']} is queued") and "deploy" not in answer


@pytest.mark.parametrize("has_moved", [False, True])
def test_an_old_relay_asks_first_if_the_repository_has_moved_on(world, chat, has_moved):
    def git(*arguments, ago=0):
        date = {"GIT_COMMITTER_DATE": stamp(time.time() - ago)}
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
        subprocess.run(command, cwd=world.project, env=world.env | date, check=True)

    git("init", "-q")
    git("commit", "-q", "--allow-empty", "-m", "first", ago=3 * DAY)
    world.run("auto", "on", "--session", stop(chat, ago=2 * DAY).id)
    (job,) = chat.jobs()
    if has_moved:
        git("commit", "-q", "--allow-empty", "-m", "second")
    world.run("tick")

    if has_moved:
        assert world.job(job["id"])["reason_code"] == "moved_on"
        chat.type(f"/delay retry {job['id']}")
        world.run("tick")
    world.wait_for_job(job["id"], state="done")


def test_a_projects_environment_does_not_reach_other_work(world, chat):
    world.run("install")

    chat.type("/delay at +1h go", env={"ANTHROPIC_BASE_URL": "http://127.0.0.1:1/of-the-project"})

    assert chat.jobs()
    assert "of-the-project" not in str(world.sql("SELECT environment FROM accounts"))


def test_uninstalling_from_chat_asks_once_if_jobs_wait(world, chat):
    world.run("install")
    chat.type("/rekindle on all")
    chat.type("/delay at +1h go")

    assert "1 job is waiting" in chat.type("彻底卸载自动档")
    assert chat.jobs()
    assert "are removed" in chat.type("彻底卸载自动档")

    assert (world.json("list", "--all")["jobs"], world.log(), audit(world)) == ([], [], [])
    assert not world.json("auto", "status")["auto"][0]["on"]
    assert not list(world.config.glob("skills/*")) + list(world.config.glob("settings.json"))


def test_the_audit_log_is_bounded_and_private(world, chat):
    chat.type("a secret prompt")
    path = world.data / "audit-claude.jsonl"
    line = path.read_text()
    for _ in range(3):
        path.write_text(line * (2**20 // len(line) + 1))
        chat.type("another")

    files = list(world.data.glob("audit-*"))
    assert sum(each.stat().st_size for each in files) < 1.1 * 2**20
    assert path.stat().st_mode & 0o077 == 0
    assert "secret" not in line and audit(world)[-1]["hook"] == "UserPromptSubmit"
