"""The index of past use, as `plan --from` shows it."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
import uuid

import pytest

from support.past import DAY, SLOT, load_past, parse_claude, spans, weights
from support.transcripts import Transcript, error, limit, prompt, reply, stamp
from support.world import ROOT, wait_for

HOUR = 3600
START = (int(time.time()) - 3 * DAY) // HOUR * HOUR


def said(minute, tokens=1000, **more):
    return reply(tokens=tokens, timestamp=stamp(START + minute * 60), **more)


def by_minute(world):
    return {(at - START) / 60: weight for at, weight in weights(load_past(world)).items()}


def indexes(world):
    return sorted(world.data.glob("index-*"))


def wait_until_settled(*paths):
    """A file is read again if it was last read within a second of a change."""
    wait_for(lambda: all(time.time() > each.stat().st_ctime + 2 for each in paths))


def codex_turn(at, total, tokens=100, used=10.0, reset=START + 5 * HOUR, steps=1, turn=None):
    def event(second, **payload):
        return {"timestamp": stamp(at + second), "type": "event_msg", "payload": payload}

    quota = {"primary": {"used_percent": used, "window_minutes": 300, "resets_at": reset}}
    records = [event(0, type="task_started", turn_id=turn or str(uuid.uuid4()))]
    for step in range(1, steps + 1):
        info = {"total_token_usage": {"total_tokens": total + step * tokens}}
        info["last_token_usage"] = {"input_tokens": tokens, "total_tokens": tokens}
        records.append(event(step * 100, type="token_count", info=info, rate_limits=quota))
    failure = {
        "message": "You’ve hit your usage limit.",
        "codex_error_info": "usage_limit_exceeded",
    }
    return [
        *records,
        event(steps * 100, type="task_complete", error=failure if used == 100 else None),
    ]


def to_lines(records):
    return "".join(json.dumps(each) + "\n" for each in records).encode()


def new_rollout(world):
    folder = world.home / ".codex/sessions/2027/01/01"
    folder.mkdir(parents=True, exist_ok=True)
    (world.home / ".codex/config.toml").touch()
    return folder / f"rollout-2027-01-01T00-00-00-{uuid.uuid4()}.jsonl"


@pytest.mark.parametrize(("sessions", "megabytes"), [(60, 30), (2, 12), (200, 1)])
def test_a_synthetic_month_matches_a_full_parse_and_its_truth(world, sessions, megabytes):
    seed = random.getrandbits(20)
    command = [sys.executable, ROOT / "tests/support/make_history.py", world.config]
    options = [f"--seed={seed}", f"--sessions={sessions}", f"--megabytes={megabytes}"]
    truth = json.loads(subprocess.check_output([*command, *options]))

    past = load_past(world)

    assert weights(past) == pytest.approx(parse_claude(world.config), rel=1e-5, abs=1), seed
    resets = set(truth["limited"].values())
    reported = [each for each in past["windows"] if not each["is_inferred"]]
    # A window is cut short where the next one begins, since these resets are drawn at random.
    starts = {start + 5 * HOUR for start, _ in spans(reported)}
    assert starts <= resets and all(any(0 <= r - s <= SLOT for s in starts) for r in resets), seed
    assert bool(past["limits"]) == bool(resets), seed
    assert load_past(world) == past


def test_windows_limits_and_activity_are_printed(world):
    world.env["TZ"] = "UTC"
    stopped = limit(START + 4 * HOUR, timestamp=stamp(START + 2 * HOUR))
    Transcript(world, said(0), said(65, 8000), stopped, said(10 * 60 + 17))
    clock = lambda hours: time.strftime("%H:%M", time.gmtime(START + hours * HOUR))  # noqa: E731

    window, lost, inferred, note, *_ = world.run("plan", "--from", stamp(START)).stdout.splitlines()

    assert clock(-1) in window and "··▁·▃·····  It was used up" in window
    assert clock(2) in lost and clock(4) in lost and "Time lost to the limit" in lost
    assert clock(10 + 1 / 6) in inferred and "Inferred window" in inferred
    assert "the web or a phone" in note
    assert "No use is on record" in world.run("plan", "--from", stamp(START + DAY)).stdout
    assert "past" not in world.json("plan")
    assert all("past" in world.json("plan", "--from", day) for day in ("yesterday", "3日前"))


def test_quoted_and_embedded_records_count_for_nothing(world):
    decoys = [said(600, 10**6), limit(START + 20 * HOUR, timestamp=stamp(START + 19 * HOUR))]
    quoted = "\n".join(json.dumps(each, separators=(",", ":")) for each in decoys)
    call = said(0, stop="tool_use")
    call["message"]["content"] = [{"type": "tool_use", "input": each} for each in decoys]
    Transcript(
        world,
        call,
        prompt(quoted),
        *(prompt([{"type": "tool_result", "content": quoted}], toolUseResult=e) for e in decoys),
        *({"type": "progress", "data": each} for each in decoys),
        *({"type": "api-request-blob", "blob": each} for each in decoys),
        {"type": "api-request", "body": quoted},
        said(1, text=quoted),
        said(2, text="You've hit your 5-hour limit · resets 8pm (Europe/Berlin)"),
        error("API Error: 500", error="server_error", timestamp=stamp(START + 300)),
    )

    past = load_past(world)

    assert weights(past) == {START: 3000}
    assert (spans(past["windows"]), past["limits"]) == ([(START, START + 5 * HOUR)], [])


def test_a_reply_in_several_records_counts_once_and_small_models_count_less(world):
    first, second = said(0, 100), said(0, 400)
    second["message"]["id"] = first["message"]["id"]
    Transcript(world, first, second, said(10, model="claude-sonnet-5-6"))

    assert by_minute(world) == {0: 400, 10: 500}


def test_sub_agents_count_and_forks_count_only_what_is_new(world):
    shared = [said(0, 1), said(1, 2, stop="tool_use")]
    main = Transcript(world, *shared, said(2, 4), said(3, 8), said(12, 16))
    Transcript(world, *shared, limit(START + HOUR, timestamp=stamp(START + 90)), said(4, 32))
    for folder, tokens in ("subagents", 64), ("subagents/workflows/run", 128):
        (main.path.with_suffix("") / folder).mkdir(parents=True)
        (main.path.with_suffix("") / folder / "agent-a1.jsonl").write_bytes(
            to_lines([said(5, tokens, isSidechain=True)])
        )

    assert by_minute(world) == {0: 1 + 2 + 4 + 8 + 32 + 64 + 128, 10: 16}


def test_the_list_of_prompts_stands_in_for_lost_transcripts(world):
    kept = Transcript(world, said(1, 700))

    def typed(minute, text="go on", **more):
        at = (START + minute * 60) * 1000
        return {"display": text, "pastedContents": {}, "timestamp": at, **more}

    entries = [typed(0, sessionId=kept.id), typed(0), typed(30, sessionId="gone"), typed(40)]
    entries += [typed(50, "/status"), typed(60, "!ls"), typed(-40 * 24 * 60)]
    (world.config / "history.jsonl").write_bytes(to_lines(entries))

    assert by_minute(world) == {0: 700, 30: 700, 40: 700}


def test_the_index_follows_every_kind_of_change(world):
    one = Transcript(world, prompt("First"), said(0, 111), said(10, 222))
    other = Transcript(world, prompt("Other"), said(20, 333))
    original = one.path.read_bytes()

    def check(expected, *titles):
        assert by_minute(world) == expected
        assert {each["title"] for each in world.json("sessions")["sessions"]} == set(titles)

    wait_until_settled(one.path, other.path)
    check({0: 111, 10: 222, 20: 333}, "First", "Other")
    written = [each.stat().st_ino for each in indexes(world)]
    check({0: 111, 10: 222, 20: 333}, "First", "Other")
    assert [each.stat().st_ino for each in indexes(world)] == written

    # The same length and the same time of modification.
    before = one.path.stat()
    one.path.write_bytes(original.replace(b": 111}", b": 999}").replace(b"First", b"Fifth"))
    os.utime(one.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    check({0: 999, 10: 222, 20: 333}, "Fifth", "Other")

    one.append(said(30, 444))
    check({0: 999, 10: 222, 20: 333, 30: 444}, "Fifth", "Other")
    one.path.write_bytes(original[:-5])
    check({0: 111, 20: 333}, "First", "Other")
    one.path.write_bytes(original)
    check({0: 111, 10: 222, 20: 333}, "First", "Other")
    one.path.write_bytes(to_lines([prompt("Longer"), *(said(40, 5) for _ in range(9))]))
    check({20: 333, 40: 45}, "Longer", "Other")

    one.path.parent.rename(one.path.parent.with_name("-moved"))
    check({20: 333, 40: 45}, "Longer", "Other")
    next(world.config.glob(f"projects/*/{other.id}.jsonl")).unlink()
    check({40: 45}, "Longer")
    assert not any(b"Other" in each.read_bytes() for each in indexes(world))


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_transcript_read_in_pieces_gives_what_it_does_whole(world, agent):
    rng = random.Random(seed := random.getrandbits(20))
    records = []
    for turn in range(30):
        at, steps, is_refused = START + turn * 1700, rng.randrange(12), rng.random() < 0.2
        reset = START + (turn * 1700 // (5 * HOUR) + 1) * 5 * HOUR
        if agent == "codex":
            records += codex_turn(at, turn * 10**4, 7, 100 if is_refused else turn, reset, steps)
            continue
        for step in range(steps + 1):
            stop = "tool_use" if step < steps else "end_turn"
            record = reply(stop=stop, tokens=7, timestamp=stamp(at + step * 100))
            records += [record] * rng.randrange(1, 4)
        records += [limit(reset, timestamp=stamp(at + 1300))] * is_refused
    path = new_rollout(world) if agent == "codex" else Transcript(world).path
    text = to_lines(records)
    fresh = world.home / "fresh"

    for cut in [*sorted(rng.sample(range(len(text)), 12)), len(text)]:
        with path.open("ab") as file:
            file.write(text[file.tell() : cut])
        shutil.rmtree(fresh, ignore_errors=True)
        past = load_past(world, "--agent", agent)
        assert past == load_past(world, "--agent", agent, "--home", fresh), (seed, cut)
    assert sum(weights(past).values()) > 0


def test_an_older_codex_fork_repeats_turns_under_its_own_time(world):
    turn = {"total": 0, "steps": 9, "turn": "first"}
    new_rollout(world).write_bytes(to_lines(codex_turn(START, **turn)))
    copied = [each | {"timestamp": stamp(START + HOUR)} for each in codex_turn(START, **turn)]
    own = codex_turn(START + HOUR, 900, tokens=5, used=40)
    new_rollout(world).write_bytes(to_lines(copied + own))

    past = load_past(world, "--agent", "codex")

    assert weights(past) == {START: 500, START + SLOT: 400, START + HOUR: 5}
    assert [(each["used"], each["is_inferred"]) for each in past["windows"]] == [(40, False)]


def test_the_index_is_private_mends_itself_and_is_purged(world):
    session = Transcript(world, prompt("The title"), said(0), prompt("a secret"), said(1))
    wait_until_settled(session.path)
    answers = lambda: (load_past(world), world.json("sessions"))  # noqa: E731
    expected = answers()
    assert len(indexes(world)) == 2

    for path in indexes(world):
        sound = path.read_bytes()
        assert path.stat().st_mode & 0o777 == 0o600 and b"secret" not in sound
        flips = [sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in (0, 5, 150, -30)]
        for damaged in [*flips, sound[:-9], b"", b"not an index " * 50]:
            path.write_bytes(damaged)
            assert answers() == expected
            assert path.read_bytes() != damaged

    world.run("uninstall", "--purge")
    assert not world.data.exists()


def test_an_account_that_is_removed_takes_its_index_along(world):
    (folder := world.home / "work/projects/app").mkdir(parents=True)
    (folder / f"{uuid.uuid4()}.jsonl").write_bytes(to_lines([prompt("Its title"), said(0)]))
    world.run("account", "add", "work", world.home / "work", "--agent", "claude")
    world.run("sessions")
    assert weights(load_past(world, "--account", "work")) and len(indexes(world)) == 2

    (draft := world.data / f"{indexes(world)[0].name}.0badcafe").touch()

    world.run("account", "remove", "work")

    assert indexes(world) == [] and not draft.exists()


def test_junk_in_a_transcript_hides_nothing_else(world):
    junk = [
        b"\n",
        b"{\n",
        b"\xff\x00{" * 999 + b"\n",
        b'{"message":{"role":"assistant","model":"\n',
    ]
    junk += [
        b'{"a":"' + b"x" * 70_000_000 + b'"}\n',
        said(5) | {"timestamp": "yesterday at noon, or so"},
    ]
    Transcript(world, said(0), *junk, said(10, text="long " * 200_000), said(10**7))

    assert by_minute(world) == {0: 1000, 10: 1000}


def test_the_context_is_that_of_the_last_real_reply_or_of_a_compaction(world):
    last = reply()
    last["message"]["usage"] |= {"cache_read_input_tokens": 90_000, "output_tokens": 7}
    session = Transcript(world, prompt("task"), limit(START))
    context = lambda: world.json("sessions")["sessions"][0]["context_tokens"]  # noqa: E731
    assert context() == 0

    session.append(reply(tokens=5), last, reply(isSidechain=True), limit(START))
    assert context() == 91_007
    compaction = {"subtype": "compact_boundary", "compactMetadata": {"postTokens": 2721}}
    session.append({"type": "system", **compaction}, reply(tokens=0))
    assert context() == 2721
